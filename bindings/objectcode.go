package bindings

import (
	"bytes"
	"debug/elf"
	"fmt"
	"hash/crc32"

	"github.com/ianlancetaylor/demangle"
)

func declareObjectCode(r *registry) {
	function1(r, "files.machine_code(path)",
		"The functions of an ELF object file: a dict from each symbol to a struct of its `size` in bytes and a `checksum` of them. "+
			"None for any other file.", r.host.machineCode)
	function1(r, "fmt.demangle(symbol)", "The C++ or Rust name that a symbol stands for, without parameters, or else the symbol.",
		func(symbol string) (string, error) {
			const log2MaxLength = 16
			return demangle.Filter(symbol, demangle.NoParams, demangle.MaxLength(log2MaxLength)), nil
		})
}

func (h *Host) machineCode(path string) (any, error) {
	data, err := h.readFile(path)
	if err != nil || !bytes.HasPrefix(data, []byte(elf.ELFMAG)) {
		return nil, err
	}
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if file.Type != elf.ET_REL {
		return nil, nil
	}
	symbols, _ := file.Symbols() // an object without a symbol table has no functions to name
	functions := map[string]fields{}
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) != elf.STT_FUNC || s.Section == elf.SHN_UNDEF || int(s.Section) >= len(file.Sections) {
			continue
		}
		start := min(file.Sections[s.Section].Offset+s.Value, uint64(len(data)))
		code := data[start:]
		functions[s.Name] = fields{"size": s.Size, "checksum": crc32.ChecksumIEEE(code[:min(s.Size, uint64(len(code)))])}
	}
	return functions, nil
}

package profile

import (
	"bytes"
	"debug/elf"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/ianlancetaylor/demangle"
)

// An Address is a place in machine code, as perf names it.
type Address struct {
	Object, Symbol string
	Offset         uint64 // from the symbol
	At             uint64 // where it was loaded
	IsReturn       bool   // it is just past a call
}

// A Symbolizer runs llvm-symbolizer with the given arguments and input. Nil leaves the programs that a
// profile names unread.
type Symbolizer func(args []string, stdin []byte) ([]byte, error)

// locate finds the lines of addresses in the debug information of the programs that they are in.
func locate(addresses []Address, symbolize Symbolizer) (lines map[Address][]Frame, notes []string) {
	if symbolize == nil {
		return nil, nil
	}
	lines = map[Address][]Frame{}
	byObject, listed := map[string][]Address{}, map[Address]bool{}
	for _, address := range addresses {
		if !listed[address] {
			listed[address], byObject[address.Object] = true, append(byObject[address.Object], address)
		}
	}
	for _, object := range slices.Sorted(maps.Keys(byObject)) {
		if symbols := functionsOf(object); symbols != nil {
			if err := locateIn(object, symbols, byObject[object], symbolize, lines); err != nil {
				notes = append(notes, fmt.Sprintf("%s: %v", object, err))
			}
		}
	}
	return lines, notes
}

// functionsOf returns a program's functions by each name that perf may print; nil if it has no lines.
func functionsOf(object string) map[string][]elf.Symbol {
	if info, err := os.Stat(object); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := elf.Open(object)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }() // it is only read
	symbols, err := file.Symbols()
	if err != nil || file.Section(".debug_line") == nil {
		return nil
	}
	byName := map[string][]elf.Symbol{}
	for _, symbol := range symbols {
		if elf.ST_TYPE(symbol.Info) == elf.STT_FUNC {
			for _, name := range []string{symbol.Name, demangle.Filter(symbol.Name), demangle.Filter(symbol.Name, demangle.NoParams)} {
				byName[name] = append(byName[name], symbol)
			}
		}
	}
	return byName
}

func locateIn(object string, symbols map[string][]elf.Symbol, addresses []Address, symbolize Symbolizer, lines map[Address][]Frame) error {
	var asked []Address
	var questions []byte
	var moved error
	for _, address := range addresses {
		// Loading keeps the offset within a page. That tells overloads apart, and shows a program built anew.
		const page = 4096
		candidates := symbols[address.Symbol]
		i := slices.IndexFunc(candidates, func(s elf.Symbol) bool { return (s.Value+address.Offset)%page == address.At%page })
		if i >= 0 {
			at := candidates[i].Value + address.Offset
			if address.IsReturn {
				at--
			}
			asked, questions = append(asked, address), fmt.Appendf(questions, "%#x\n", at)
		} else if len(candidates) > 0 {
			moved = errors.New("it has been built again since the profile was taken, so its lines are not used")
		}
	}
	if moved != nil {
		return moved
	}
	answers, err := symbolize([]string{"--obj=" + object, "--output-style=JSON", "--inlines", "--no-demangle"}, questions)
	if err != nil {
		return err
	}
	return readAnswers(answers, asked, lines)
}

func readAnswers(answers []byte, asked []Address, lines map[Address][]Frame) error {
	decoder := json.NewDecoder(bytes.NewReader(answers))
	for _, address := range asked {
		var answer struct {
			Symbol []struct {
				FunctionName, FileName string
				Line                   int
			}
		}
		if err := decoder.Decode(&answer); err != nil {
			return fmt.Errorf("cannot read the answer of llvm-symbolizer: %w", err)
		}
		for _, frame := range answer.Symbol {
			lines[address] = append(lines[address], Frame{frame.FunctionName, frame.FileName, frame.Line})
		}
	}
	return nil
}

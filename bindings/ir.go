package bindings

import (
	"fmt"
	"unsafe"

	"scevscript/bindings/internal/toolchain"
	"scevscript/engine"
)

func declareIR(r *registry) {
	r.module("ir", "Reading modules.")
	r.function("ir.read(path, promote = False, flags = [])",
		"Reads IR text, bitcode (through `llvm-dis`), or C, C++ or Rust (through `clang` or `rustc`, with `flags` added). "+
			"`-` is standard input. With `promote`, and always for source files, local variables move from memory into SSA values, "+
			"even in `optnone` functions, so that `-O0` output can be analysed.", readModule)
	r.function(`ir.parse(text, name = "<text>")`, "Reads a module from a string of IR.", func(c *call) (any, error) {
		text, name := "", "<text>"
		if err := c.unpack(&text, &name); err != nil {
			return nil, err
		}
		return engine.Parse(&c.ctx, name, text)
	})
	r.function("ir.each(paths, promote = False, flags = [], analyze = True, function = None)",
		"For a `for` loop: the modules of many files, directories and `compile_commands.json` files, in order. They are read, "+
			"and with `analyze` also verified and analysed, in parallel and only a few ahead. Given a `function` name, only "+
			"those that match it are verified. A bad file is reported and skipped, and the script then ends with status 1.", eachModule)
}

// An input is one file to read as a module.
type input struct {
	path    string // as the script would name it
	promote bool
	flags   []string // for the compiler
	// For a unit of a compilation database: where the compiler runs, and the file's name there.
	dir, file string
}

func readModule(c *call) (any, error) {
	var in input
	if err := c.unpack(&in.path, &in.promote, &in.flags); err != nil {
		return nil, err
	}
	return c.readInput(in)
}

// readInput is safe to call from several goroutines.
func (h *Host) readInput(in input) (*engine.Module, error) {
	text, err := h.inputText(in)
	if err != nil {
		return nil, err
	}
	name := in.path
	if name == "-" {
		name = "<stdin>"
	}
	// Nothing else holds the bytes, and copying them would double the memory for a large module.
	m, err := engine.Parse(&h.ctx, name, unsafe.String(unsafe.SliceData(text), len(text)))
	if err == nil && (in.promote || toolchain.CompilerFor(in.path) != "") {
		err = m.PromoteVariables()
	}
	return m, err
}

func (h *Host) inputText(in input) ([]byte, error) {
	text, err := h.readFile(in.path)
	var command toolchain.Command
	switch {
	case err != nil:
		return nil, err
	case toolchain.IsBitcode(text):
		command = toolchain.Disassemble(text)
	case in.file != "":
		command = toolchain.Compile(in.file, in.flags)
		command.Dir = in.dir
	case toolchain.CompilerFor(in.path) != "":
		command = toolchain.Compile(in.path, in.flags)
	default:
		return text, nil
	}
	result, err := h.runCommand(command)
	if err == nil {
		err = result.Failure()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.path, err)
	}
	return result.Stdout, nil
}

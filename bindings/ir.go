package bindings

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"scevscript/bindings/internal/toolchain"
	"scevscript/engine"
)

func declareIR(r *registry) {
	r.module("ir", "Reading modules.")
	r.function("ir.read(path, promote = False, flags = [], cargo_flags = [], cache = True)",
		"Reads IR text, bitcode (through `llvm-dis`), C, C++ or Rust (through `clang` or `rustc`, with `flags` added), or a project "+
			"that has one module. `-` is standard input. With `promote`, and always for source files, local variables move from memory "+
			"into SSA values, even in `optnone` functions, so that `-O0` output can be analysed. `cache` allows the host's compile cache.", readModule)
	r.function(`ir.parse(text, name = "<text>")`, "Reads a module from a string of IR.", func(c *call) (any, error) {
		text, name := "", "<text>"
		if err := c.unpack(&text, &name); err != nil {
			return nil, err
		}
		return engine.Parse(&c.ctx, name, text)
	})
	r.function("ir.each(paths, promote = False, flags = [], analyze = True, function = None, cargo_flags = [], cache = True, whole_program = False)",
		"For a `for` loop: the modules of many files, directories, compilation databases and Cargo projects, in order. They are read, "+
			"and with `analyze` also verified and analysed, in parallel and only a few ahead. Given a `function` name, only "+
			"those that match it are verified. A bad file is reported and skipped, and the script then ends with status 1. "+
			"The result's `failures` lists those messages. With `whole_program` all are read first, and given to `ir.whole_program`; "+
			"then one bad file leaves none.", eachModule)
	r.function("ir.whole_program(modules)", "Declares that the modules are all of a program's own code: nothing else calls their "+
		"functions, except `main`, or uses their variables. Their answers then follow calls across modules, and use what all callers pass "+
		"and which variables are never written. Strict counts and passes rely on none of that.", func(c *call) (any, error) {
		var modules []*engine.Module
		if err := c.unpack(&modules); err != nil {
			return nil, err
		}
		return nil, engine.WholeProgram(modules...)
	})
}

func readModule(c *call) (any, error) {
	var path string
	r := request{host: c.Host, cache: true}
	if err := c.unpack(&path, &r.promote, &r.flags, &r.cargoFlags, &r.cache); err != nil {
		return nil, err
	}
	switch r.find(path); {
	case len(r.faults) > 0:
		return nil, errors.Join(r.faults...)
	case len(r.inputs) != 1:
		return nil, fmt.Errorf("%s: it has %s; ir.each reads them one by one", path, plural(len(r.inputs), "module"))
	}
	return r.read(r.inputs[0])
}

// read is safe to call from several goroutines.
func (r *request) read(unit toolchain.Unit) (*engine.Module, error) {
	h, name := r.host, unit.Path()
	compiled, err := r.compile(unit)
	if err != nil {
		return nil, err
	}
	if name == "-" {
		name = "<stdin>"
	}
	// Nothing else holds the bytes, and copying them would double the memory for a large module.
	m, err := engine.Parse(&h.ctx, name, unsafe.String(unsafe.SliceData(compiled.IR), len(compiled.IR)))
	if err != nil {
		return nil, err
	}
	h.noteOrigin(m, origin{r.compiler, unit})
	for _, path := range compiled.UserFiles {
		h.protect(path, sourceInput)
	}
	if compiled.UserFiles != nil {
		slices.Sort(compiled.SystemFiles)
		system := compiled.SystemFiles
		m.SetSystemFiles(func(path string) bool {
			_, found := slices.BinarySearch(system, path)
			return found
		})
	}
	if unit.Language != "" {
		m.SetSourceReader(h.readFile)
	}
	if r.promote || unit.Language != "" {
		err = m.PromoteVariables()
	}
	return m, err
}

func (r *request) compile(unit toolchain.Unit) (compiled toolchain.Compiled, err error) {
	h, path := r.host, unit.Path()
	compiled.IR, err = h.readFile(path) // also for source: the script must be allowed to read it
	switch {
	case err != nil:
		return compiled, err
	case toolchain.IsBitcode(compiled.IR):
		h.protect(path, irInput)
		compiled.IR, err = r.compiler.Output(toolchain.Disassemble(compiled.IR))
	case unit.Language != "":
		h.protect(path, sourceInput)
		compiled, err = r.compiler.Compile(unit)
	default:
		h.protect(path, irInput)
	}
	if err != nil {
		return compiled, fmt.Errorf("%s: %w", path, err)
	}
	return compiled, nil
}

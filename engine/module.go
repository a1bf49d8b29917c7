package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"scevscript/engine/internal/analyses"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
)

// A Module is one file of IR.
type Module struct {
	ir        *ir.Module
	ctx       context.Context
	functions []*function // parallel to ir.Funcs
	byIR      map[*ir.Func]*function
	retention retention
	linked    *program // made on first need
	promote   bool     // promote each function's variables as it is loaded
	editors   int      // the calls of Function.Edit that are under way
	callbacks int      // how many calls of readOnly are under way
}

// Parse reads a module from the text of LLVM 14 to 22. The name appears in messages. Bodies are
// checked on first use; call [Module.Verify] to check them all.
//
// Once ctx is cancelled, all further work on the module fails with its error.
func Parse(ctx context.Context, name, text string) (*Module, error) {
	return readModule(ctx, func() (*ir.Module, error) { return irtext.Parse(name, text) })
}

func readModule(ctx context.Context, read func() (*ir.Module, error)) (_ *Module, err error) {
	defer guard(&err)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	parsed, err := read()
	if err != nil {
		return nil, err
	}
	return newModule(ctx, parsed), nil
}

// ReadFile is [Parse] for the contents of a file.
func ReadFile(ctx context.Context, path string) (*Module, error) {
	return readModule(ctx, func() (*ir.Module, error) { return irtext.ReadFile(path) })
}

func newModule(ctx context.Context, parsed *ir.Module) *Module {
	m := &Module{ir: parsed, ctx: ctx, functions: make([]*function, len(parsed.Funcs))}
	slab := make([]function, len(parsed.Funcs))
	for i, f := range parsed.Funcs {
		slab[i] = function{module: m, ir: f, index: i, analyses: analyses.New(f)}
		m.functions[i] = &slab[i]
	}
	return m
}

// SetContext replaces the context that was given to [Parse].
func (m *Module) SetContext(ctx context.Context) { m.ctx = ctx }

// Name returns the name under which the module was read.
func (m *Module) Name() string { return m.ir.Path }

// String returns the module's name.
func (m *Module) String() string { return m.Name() }

// Triple returns the target triple, or "".
func (m *Module) Triple() string { return m.ir.Triple }

// Functions returns the functions that have a body, in file order.
func (m *Module) Functions() []Function {
	return mapped(m.functions, func(fn *function) Function { return Function{fn} })
}

// Function returns the function with the given name: its symbol, without @ or quotes, or else its
// name in the source, with or without parameters, if only one function has that.
func (m *Module) Function(name string) (Function, error) {
	if f := m.ir.Func(name); f != nil {
		return Function{m.functionOf(f)}, nil
	}
	found := slices.DeleteFunc(m.Functions(), func(f Function) bool { return !f.Matches(name) })
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return Function{}, fmt.Errorf("%s: %q could be %s or %s", m.Name(), name, found[0].Name(), found[1].Name())
	case m.ir.Global(name) != nil:
		return Function{}, fmt.Errorf("%s: @%s is not a function with a body", m.Name(), name)
	}
	return Function{}, &NotFoundError{In: m.Name(), Kind: "function", Name: name, Known: mapped(m.Functions(), Function.Name)}
}

func (m *Module) functionOf(f *ir.Func) *function {
	if m.byIR == nil {
		m.byIR = make(map[*ir.Func]*function, len(m.functions))
		for _, fn := range m.functions {
			m.byIR[fn.ir] = fn
		}
	}
	return m.byIR[f]
}

// Loops returns the loops of every function, in the order of [Function.Loops].
func (m *Module) Loops() ([]Loop, error) {
	if err := m.Analyze(); err != nil {
		return nil, err
	}
	var loops []Loop
	for _, fn := range m.functions {
		if !fn.loopFree {
			inFunction, err := Function{fn}.Loops()
			if err != nil {
				return nil, err
			}
			loops = append(loops, inFunction...)
		}
	}
	return loops, nil
}

// Analyze verifies every function and analyses its loops on all cores: now, or in a very large
// module, just ahead of the questions. Queries do not need it; it only saves them time.
func (m *Module) Analyze() error {
	m.retention.ahead = true
	return m.analyseWindow(m.functions)
}

// Verify checks every function's syntax, types, dominance, phis, terminators and exception pads,
// and returns the first fault in file order.
func (m *Module) Verify() error { return m.eachFunction((*function).verify) }

// Text verifies the module and prints it. Functions that were not edited are copied from the input,
// unless reprint is set.
func (m *Module) Text(reprint bool) (_ string, err error) {
	defer guard(&err)
	if err := m.Verify(); err != nil {
		return "", err
	}
	return irtext.Print(m.ir, reprint), nil
}

// Write is like [Module.Text], to a writer. It writes nothing if the module is invalid.
func (m *Module) Write(w io.Writer, reprint bool) (err error) {
	defer guard(&err)
	if err := m.Verify(); err != nil {
		return err
	}
	return irtext.Write(w, m.ir, reprint)
}

// Clone returns a copy that is edited independently. Handles and checkpoints do not carry over.
func (m *Module) Clone() *Module {
	c := newModule(m.ctx, m.ir.Clone())
	c.promote = m.promote
	for i, fn := range m.functions {
		c.functions[i].loaded = fn.loaded
	}
	return c
}

// readOnly runs work, which calls back into the user's code, and refuses edits meanwhile.
func (m *Module) readOnly(work func() error) error {
	m.callbacks++
	defer func() { m.callbacks-- }()
	return work()
}

func (m *Module) checkWritable() error {
	if m.callbacks > 0 {
		return errors.New("the module cannot be edited from inside a policy or hook")
	}
	return nil
}

func mapped[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

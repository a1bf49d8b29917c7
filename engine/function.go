package engine

import (
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/source"
)

// A Function is a function with a body.
type Function struct {
	fn *function
}

// IsZero reports whether f is no function.
func (f Function) IsZero() bool { return f.fn == nil }

// Module returns the module that holds f.
func (f Function) Module() *Module {
	if f.IsZero() {
		return nil
	}
	return f.fn.module
}

// Name returns the symbol, without @ or quotes.
func (f Function) Name() string {
	if f.IsZero() {
		return ""
	}
	return f.fn.ir.Global.Name
}

// String returns the symbol as in IR text: @name.
func (f Function) String() string {
	if f.IsZero() {
		return none
	}
	return string(f.fn.ir.Global.AppendRef(nil))
}

// none is how a zero handle prints.
const none = "<none>"

// Demangled returns the C++ or Rust name that the symbol stands for, or else the symbol.
func (f Function) Demangled() string { return source.Demangled(f.Name()) }

// ShortName returns [Function.Demangled] without parameters and template arguments.
func (f Function) ShortName() string { return source.ShortName(f.Name()) }

// Matches reports whether name is f's symbol, with or without @, or its demangled name, with or
// without parameters, template arguments and enclosing scopes.
func (f Function) Matches(name string) bool {
	if name == f.Name() || name == f.String() {
		return true
	}
	bare := source.Demangled(f.Name(), demangle.NoParams, demangle.NoTemplateParams)
	return name == bare || strings.HasSuffix(bare, "::"+name) ||
		name == f.Demangled() || name == source.Demangled(f.Name(), demangle.NoParams)
}

// Location returns where debug information says that f is defined.
func (f Function) Location() Location {
	if f.IsZero() {
		return Location{}
	}
	return Location(f.fn.module.ir.LocationOf(f.fn.ir.Global.Subprogram))
}

// Params returns the parameters.
func (f Function) Params() ([]Value, error) {
	body, err := f.fn.body()
	if err != nil {
		return nil, err
	}
	return mapped(body.Params(), f.fn.value), nil
}

// Blocks returns the blocks in the order of the text.
func (f Function) Blocks() ([]Block, error) {
	body, err := f.fn.body()
	if err != nil {
		return nil, err
	}
	return mapped(slices.Collect(body.Blocks()), f.fn.block), nil
}

// Instructions returns the instructions in the order of the text. Debug records and calls of
// llvm.dbg intrinsics are not among them.
func (f Function) Instructions() ([]Value, error) {
	body, err := f.fn.body()
	if err != nil {
		return nil, err
	}
	return mapped(slices.Collect(body.AllInstrs()), f.fn.value), nil
}

// Loops returns the natural loops at every depth, in program order, outer before inner.
func (f Function) Loops() ([]Loop, error) {
	if _, err := f.fn.body(); err != nil || f.fn.hasNoLoops() {
		return nil, err
	}
	g := f.fn.shape()
	loops := make([]Loop, 0, g.NumLoops())
	for pending := []flow.Loop{flow.NoLoop}; len(pending) > 0; {
		l := pending[len(pending)-1]
		if l != flow.NoLoop {
			loops = append(loops, f.fn.loop(g, l))
		}
		pending = f.fn.appendChildren(pending[:len(pending)-1], g, l)
		slices.Reverse(pending[len(pending)-len(g.Children(l)):])
	}
	return loops, nil
}

// IrreducibleCycles returns the blocks of each cycle that can be entered at more than one block.
// Such a cycle is no natural loop, and is not analysed.
func (f Function) IrreducibleCycles() ([][]Block, error) {
	if _, err := f.fn.body(); err != nil {
		return nil, err
	}
	return mapped(f.fn.shape().Cycles(), func(cycle []ir.Block) []Block {
		return mapped(slices.SortedFunc(slices.Values(cycle), f.fn.ir.CompareBlocks), f.fn.block)
	}), nil
}

// Block returns the block with the given name or number.
func (f Function) Block(name string) (Block, error) {
	body, err := f.fn.body()
	if err != nil {
		return Block{}, err
	}
	if b := byName(name, body.BlockNamed); b != 0 {
		return f.fn.block(b), nil
	}
	blocks, _ := f.Blocks()
	return Block{}, f.notFound("block", name, mapped(blocks, Block.Name))
}

// Value returns the parameter or instruction with the given name or number.
func (f Function) Value(name string) (Value, error) {
	body, err := f.fn.body()
	if err != nil {
		return Value{}, err
	}
	if v := byName(name, body.ValueNamed); v != 0 {
		return f.fn.value(v), nil
	}
	return Value{}, f.notFound("value", name, mapped(slices.AppendSeq(slices.Clone(body.Params()), body.AllInstrs()), body.Name))
}

// Loop returns the loop whose header has the given name or number.
func (f Function) Loop(header string) (Loop, error) {
	body, err := f.fn.body()
	if err != nil {
		return Loop{}, err
	}
	if b := byName(header, body.BlockNamed); b != 0 && f.fn.shape().IsHeader(b) {
		return Loop{f.fn, b}, nil
	}
	loops, _ := f.Loops()
	return Loop{}, f.notFound("loop", header, mapped(loops, func(l Loop) string { return l.Header().Name() }))
}

// byName looks a local name up as given, and then as the IR writes it: after a %, and perhaps in quotes.
func byName[T ir.Value | ir.Block](name string, lookup func(string) T) T {
	if found := lookup(name); found != 0 {
		return found
	}
	if name = strings.TrimPrefix(name, "%"); len(name) > 2 && name[0] == '"' && name[len(name)-1] == '"' {
		name = ir.Unescape(name[1 : len(name)-1])
	}
	return lookup(name)
}

func (f Function) notFound(kind, name string, known []string) error {
	return &NotFoundError{In: f.String(), Kind: kind, Name: name, Known: known}
}

// Text prints the function as it now stands.
func (f Function) Text() (_ string, err error) {
	defer guard(&err)
	body, err := f.fn.body()
	if err != nil {
		return "", err
	}
	return irtext.Function(body), nil
}

// Package llirconv links a module of github.com/llir/llvm to the engine's copy of it.
//
// Importing has llir print the module and reads that text, so whatever llir can express gets through
// without a second translation of attributes, metadata and constants. The two forms of each body then
// hold the same things in the same order, which pairs every object with its id.
//
// Writing back walks each edited body. It reuses the object of every id that has one, makes objects
// for the rest, and collects the assignments that bring the old ones up to date. Those are run only
// when every body has been translated, so a failure changes nothing.
package llirconv

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/metadata"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"scevscript/engine/internal/ir"
)

// Link holds both forms of one module.
type Link struct {
	Module *ir.Module

	host    *ll.Module
	bodies  map[*ir.Func]*body
	funcs   map[*ll.Func]*ir.Func
	places  map[any]Place
	globals map[string]value.Value          // by their text as operands
	structs map[string]types.Type           // likewise
	nodes   map[ir.Metadata]metadata.MDNode // likewise
}

// Place is the engine's name for a block or for a value.
type Place struct {
	Func  *ir.Func
	Block ir.Block
	Value ir.Value
}

// body pairs the two forms of one function. Entries outlive erasure, since a rollback may undo that.
type body struct {
	*Link
	f  *ir.Func
	fn *ll.Func

	blocks    map[ir.Block]*ll.Block
	objects   map[ir.Value]any
	originals map[int]value.User       // by the offset of their text, which their duplicates share
	constants map[value.Value]ir.Value // one constant may have many objects
	records   map[ir.Record]record

	synced ir.Checkpoint // the state of f that fn has
	text   string        // fn as it printed then
}

// Import has parse read the text of the module m, and links the two.
func Import(m *ll.Module, parse func(name, text string) (*ir.Module, error)) (_ *Link, err error) {
	if m == nil {
		return nil, errors.New("the llir module is nil")
	}
	defer catch(&err)
	for _, fn := range m.Funcs {
		if err := checkTerminators(fn); err != nil {
			return nil, err
		}
		forgetNumbers(fn)
	}
	l := &Link{host: m, bodies: map[*ir.Func]*body{}, funcs: map[*ll.Func]*ir.Func{}, places: map[any]Place{}}
	// The comment makes a text even of a module with nothing in it.
	if l.Module, err = parse("llir module", m.String()+"; end\n"); err == nil {
		err = l.Module.Load()
	}
	if err != nil {
		return nil, err
	}
	l.indexTopLevel()
	for _, fn := range m.Funcs {
		if len(fn.Blocks) > 0 {
			l.pair(l.Module.Funcs[len(l.funcs)], fn)
		}
	}
	return l, nil
}

// catch, when deferred, makes an error of a panic, which is how llir refuses a malformed module.
func catch(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("llir: %v", r)
	}
}

func checkTerminators(fn *ll.Func) error {
	for i, b := range fn.Blocks {
		if b.Term == nil {
			return fmt.Errorf("block %d (%q) of %s has no terminator", i, b.LocalName, fn.Ident())
		}
	}
	return nil
}

// forgetNumbers lets llir number a body afresh; it panics on numbers that an insertion has outdated.
func forgetNumbers(fn *ll.Func) {
	forget := func(object any) {
		if local, ok := object.(interface{ SetID(int64) }); ok {
			local.SetID(0)
		}
	}
	for _, param := range fn.Params {
		forget(param)
	}
	for _, b := range fn.Blocks {
		forget(b)
		for _, inst := range b.Insts {
			forget(inst)
		}
		forget(b.Term)
	}
}

func (l *Link) indexTopLevel() {
	l.globals, l.structs, l.nodes = map[string]value.Value{}, map[string]types.Type{}, map[ir.Metadata]metadata.MDNode{}
	indexGlobals(l.globals, l.host.Globals)
	indexGlobals(l.globals, l.host.Funcs)
	indexGlobals(l.globals, l.host.Aliases)
	indexGlobals(l.globals, l.host.IFuncs)
	for _, t := range l.host.TypeDefs {
		l.structs[respell(t.String())] = t
	}
	for _, node := range l.host.MetadataDefs {
		l.nodes[ir.Metadata(node.Ident())] = node
	}
}

func indexGlobals[G value.Value](index map[string]value.Value, globals []G) {
	for _, g := range globals {
		index[respell(g.Ident())] = g
	}
}

// respell puts a name with its sigil in the engine's spelling, which may quote it where llir does not.
func respell(ident string) string {
	name := ident[1:]
	if strings.Trim(name, "0123456789") == "" {
		return ident
	}
	return string(ir.AppendName([]byte{ident[0]}, ir.Unescape(strings.Trim(name, `"`))))
}

func (l *Link) pair(f *ir.Func, fn *ll.Func) {
	b := &body{
		Link: l, f: f, fn: fn, blocks: map[ir.Block]*ll.Block{}, objects: map[ir.Value]any{},
		originals: map[int]value.User{}, constants: map[value.Value]ir.Value{}, records: map[ir.Record]record{},
		text: fn.LLString(),
	}
	l.bodies[f], l.funcs[fn] = b, f
	for i, v := range f.Params() {
		b.noteValue(v, fn.Params[i])
	}
	id := f.Entry()
	for _, block := range fn.Blocks {
		b.noteBlock(id, block)
		insts := block.Insts
		for v := range f.Instrs(id) {
			for _, r := range f.AppendRecords(nil, v) {
				b.pairRecord(r, insts[0].(*ll.InstCall))
				insts = insts[1:]
			}
			if len(insts) == 0 {
				b.pairInstr(v, block.Term)
			} else {
				b.pairInstr(v, insts[0])
				insts = insts[1:]
			}
		}
		id = f.NextBlock(id)
	}
}

func (b *body) pairInstr(v ir.Value, object value.User) {
	b.noteValue(v, object)
	b.originals[b.f.Offset(v)] = object
	b.noteAttachments(object)
	args, _ := slots(object)
	for i, arg := range b.f.Args(v) {
		if c := unwrap(*args[i]); b.f.IsConst(arg) {
			if b.constants[c] = arg; b.objects[arg] == nil {
				b.objects[arg] = c
			}
		}
	}
}

func (b *body) noteValue(v ir.Value, object any) {
	b.objects[v], b.places[object] = object, Place{Func: b.f, Value: v}
}

func (b *body) noteBlock(id ir.Block, block *ll.Block) {
	b.blocks[id], b.places[block] = block, Place{Func: b.f, Block: id}
}

// Func returns the engine's form of fn, or nil.
func (l *Link) Func(fn *ll.Func) *ir.Func { return l.funcs[fn] }

// Find returns the place of a block, a parameter, an instruction or a terminator.
func (l *Link) Find(object any) (Place, bool) {
	if reflect.ValueOf(object).Kind() != reflect.Pointer { // it might not even be a valid key
		return Place{}, false
	}
	at, ok := l.places[object]
	return at, ok
}

var errForeign = errors.New("the handle belongs to another module")

// HostValue returns llir's object for an operand.
func (l *Link) HostValue(f *ir.Func, v ir.Value) (_ value.Value, err error) {
	defer catch(&err)
	b := l.bodies[f]
	if b == nil {
		return nil, errForeign
	}
	if f.Type(v) == ir.Void {
		return nil, fmt.Errorf("a %s without a result is not a value in llir", f.Op(v))
	}
	if f.IsInstr(v) && b.objects[v] == nil {
		return nil, fmt.Errorf("%s has not been written back yet", f.Ref(v))
	}
	return b.operand(v), nil
}

// HostBlock returns llir's object for a block.
func (l *Link) HostBlock(f *ir.Func, id ir.Block) (*ll.Block, error) {
	b := l.bodies[f]
	if b == nil {
		return nil, errForeign
	}
	if b.blocks[id] == nil {
		return nil, fmt.Errorf("%s has not been written back yet", f.BlockRef(id))
	}
	return b.blocks[id], nil
}

package ir

import (
	"iter"
	"maps"
	"slices"

	"scevscript/engine/internal/apint"
)

// Value is a parameter, constant, global or instruction of one function. Zero is none.
type Value uint32

// Block is a basic block of one function. Zero is none.
type Block uint32

// Func is a function with a body. Call Load before anything else.
type Func struct {
	Module *Module
	Global *Global // its name, type and attributes

	loaded  bool
	loadErr error

	params  []Value
	values  []value
	blocks  []block
	args    []Value // every value's operands
	targets []Block // every terminator's successors and every phi's incoming blocks
	calls   []CallSite
	wide    []apint.Int
	indices []uint32
	strings []string // text that is not in Module.Text
	records []record
	debug   []Debug

	instrOrder, blockOrder sequence
	layout                 ends

	scalars   constTable
	compounds map[string]Value

	declared []*Global
	nodes    []AddedNode
	journal  []edit
	touched  uint64 // the last period of the module's history in which it changed
	version  uint64
	listed   bool // it is among the edited functions that await DrainEdited
	diverged bool // it is a clone of an edited function

	// Built on first need:
	uses, edges *chains
	preds       [][]Block
	names       *nameTable
	numbers     map[uint32]owner
	debugUses   map[Value][]Record
}

// span is a run of one of a function's slabs.
type span struct {
	start, len uint32
}

type value struct {
	op      Op
	pred    Predicate // or the RMWOp
	align   uint8     // log2 of the alignment plus one; 0 if not given
	class   class
	flags   Flags
	typ     Type
	block   Block // none unless it is a live instruction
	args    span
	targets span
	name    text // or a constant's literal
	meta    text // the attachments, each preceded by ", "
	// aux is a small integer's value, a float's bits, a type, a packed text or span, or an index into
	// the parameters, the globals, wide or calls.
	aux     uint64
	offset  uint32
	records Record // the last debug record before it
}

type class uint8

const (
	classInstr class = 1 << iota
	classConst
	classRoomy // its spans have room up to the next power of two
)

type block struct {
	instrs       ends
	name         text
	offset       uint32
	trailing     Record // debug records that await an instruction to precede
	live         bool
	addressTaken bool
}

// Load parses the body unless that has been done, and returns what was wrong with it. Different
// functions may be loaded in parallel.
func (f *Func) Load() error {
	if !f.loaded {
		f.loaded = true
		if f.loadErr = f.Module.Source.ReadBody(f); f.loadErr != nil {
			f.reset()
		}
	}
	return f.loadErr
}

// Loaded reports whether the body has been parsed without error.
func (f *Func) Loaded() bool { return f.loaded && f.loadErr == nil }

// reset gives every slab its reserved entry for none.
func (f *Func) reset() {
	f.values = append(f.values[:0], value{})
	f.blocks = append(f.blocks[:0], block{})
	f.args = append(f.args[:0], 0)
	f.targets = append(f.targets[:0], 0)
	f.instrOrder = append(f.instrOrder[:0], link{})
	f.blockOrder = append(f.blockOrder[:0], link{})
	f.params, f.calls, f.wide, f.indices = f.params[:0], f.calls[:0], f.wide[:0], f.indices[:0]
	f.strings, f.records, f.debug, f.layout = f.strings[:0], f.records[:0], f.debug[:0], ends{}
	f.scalars.reset()
	f.compounds = nil
}

// cloneInto copies the body, without its journal and caches, for the module m.
func (f *Func) cloneInto(m *Module) *Func {
	c := &Func{
		Module: m, Global: f.Global, loaded: f.loaded, loadErr: f.loadErr,
		declared: slices.Clone(f.declared), nodes: slices.Clone(f.nodes), diverged: f.Edited(),
	}
	c.copyBody(f)
	return c
}

func (f *Func) copyBody(from *Func) {
	f.values, f.instrOrder, f.args = roomyCopy(from.values), roomyCopy(from.instrOrder), roomyCopy(from.args)
	f.blocks, f.blockOrder, f.targets = roomyCopy(from.blocks), roomyCopy(from.blockOrder), roomyCopy(from.targets)
	f.params, f.calls, f.wide = slices.Clone(from.params), slices.Clone(from.calls), slices.Clone(from.wide)
	f.indices, f.strings = slices.Clone(from.indices), slices.Clone(from.strings)
	f.records, f.debug = slices.Clone(from.records), slices.Clone(from.debug)
	f.layout, f.compounds = from.layout, maps.Clone(from.compounds)
	f.scalars = constTable{slots: slices.Clone(from.scalars.slots), used: from.scalars.used}
}

// roomyCopy leaves room for the few additions that a typical pass makes.
func roomyCopy[T any](s []T) []T {
	c := make([]T, len(s)+len(s)/8)
	copy(c, s)
	return c[:len(s)]
}

// Attrs returns the function's own attributes.
func (f *Func) Attrs() *Attrs { return f.Global.FnAttrs() }

// ResultType returns the type that the function returns.
func (f *Func) ResultType() Type {
	result, _, _ := f.Module.Types.Signature(f.Global.ValueType)
	return result
}

// Params returns the parameters. The caller must not change the slice.
func (f *Func) Params() []Value { return f.params }

// NumValues bounds the ids of values, for tables. It grows with edits and with new constants.
func (f *Func) NumValues() int { return len(f.values) }

// NumBlocks bounds the ids of blocks, for tables.
func (f *Func) NumBlocks() int { return len(f.blocks) }

// Entry returns the first block.
func (f *Func) Entry() Block { return Block(f.layout.first) }

// NextBlock returns the block after b in the text, or none.
func (f *Func) NextBlock(b Block) Block { return Block(f.blockOrder[b].next) }

// Blocks yields the blocks in the order of the text. The loop may erase the current one.
func (f *Func) Blocks() iter.Seq[Block] {
	return func(yield func(Block) bool) {
		for b := f.Entry(); b != 0; {
			next := f.NextBlock(b)
			if !yield(b) {
				return
			}
			b = next
		}
	}
}

// First returns the first instruction of b.
func (f *Func) First(b Block) Value { return Value(f.blocks[b].instrs.first) }

// Last returns the last instruction of b, which in a valid function is its terminator.
func (f *Func) Last(b Block) Value { return Value(f.blocks[b].instrs.last) }

// Next returns the instruction after v in its block, or none.
func (f *Func) Next(v Value) Value { return Value(f.instrOrder[v].next) }

// Prev returns the instruction before v in its block, or none.
func (f *Func) Prev(v Value) Value { return Value(f.instrOrder[v].prev) }

// Instrs yields the instructions of b. The loop may erase or move the current one, but not the next;
// what it inserts directly after the current one is not visited.
func (f *Func) Instrs(b Block) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for v := f.First(b); v != 0; {
			next := f.Next(v)
			if !yield(v) {
				return
			}
			v = next
		}
	}
}

// AllInstrs yields every instruction in the order of the text, on the terms of Instrs.
func (f *Func) AllInstrs() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for b := range f.Blocks() {
			for v := range f.Instrs(b) {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// Phis yields the phis that begin b, on the terms of Instrs.
func (f *Func) Phis(b Block) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for v := range f.Instrs(b) {
			if f.Op(v) != OpPhi || !yield(v) {
				return
			}
		}
	}
}

// FirstNonPhi returns the first instruction of b that is not a phi.
func (f *Func) FirstNonPhi(b Block) Value {
	v := f.First(b)
	for f.Op(v) == OpPhi {
		v = f.Next(v)
	}
	return v
}

// Terminator returns the terminator of b, or none if b lacks one.
func (f *Func) Terminator(b Block) Value {
	if v := f.Last(b); f.Op(v).IsTerminator() {
		return v
	}
	return 0
}

// Succs returns the successors of b, one for each edge, on the terms of Targets.
func (f *Func) Succs(b Block) []Block { return f.Targets(f.Terminator(b)) }

// BlockErased reports whether b is no longer part of the function.
func (f *Func) BlockErased(b Block) bool { return !f.blocks[b].live }

// AddressTaken reports whether a blockaddress names b, which must then not be erased.
func (f *Func) AddressTaken(b Block) bool { return f.blocks[b].addressTaken }

// BlockOffset returns where b begins in Module.Text, or 0 if an edit made it.
func (f *Func) BlockOffset(b Block) int { return int(f.blocks[b].offset) }

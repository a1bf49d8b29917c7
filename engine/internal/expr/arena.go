// Package expr holds the expressions of scalar evolution and their algebra.
//
// Expressions are interned in an Arena, so equal nodes have equal ids. Constructors apply only identities that are
// true for all bit patterns; whatever depends on a no-wrap fact or a guard belongs to package scev. A node therefore
// never changes, and its form does not depend on what was built before.
//
// The normal form: a sum is flat, with one term for each distinct non-constant part, and constant factors are
// multiplied out. Whatever is defined before a loop folds into the start of that loop's recurrence. Truncation moves
// inwards through sums, products and recurrences. A pointer is one base plus an integer offset of index width.
package expr

import (
	"math"
	"math/bits"
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// Limits on folding. Beyond them an operation is kept as written, which costs only precision.
const (
	foldSize      = 2048 // tree size up to which a fold may recurse into its operands
	productDegree = 8    // highest degree that multiplying two recurrences may produce
	memoSize      = 48   // tree size above which a walk remembers shared parts
)

// Expr names a node of one Arena.
type Expr uint32

// None is the absence of an expression.
const None Expr = 0

type node struct {
	kind      Kind
	depth     uint16 // saturating
	typ       ir.Type
	bits      int32
	aux       uint32 // by kind: index of the constant or the entry, ir.Value, flow.Loop or ir.Predicate
	first     uint32 // operands, in Arena.operands
	count     uint32
	hash      uint32
	size      uint32    // as a tree, saturating
	latest    int32     // one more than the index of the last block that defines a leaf or heads a recurrence
	reach     int32     // the same, with the headers of the loops of entry leaves
	innermost flow.Loop // the last loop with a recurrence in here
}

// Arena owns the expressions of one function. It is not safe for concurrent use.
type Arena struct {
	f         *ir.Func
	g         *flow.Graph
	nodes     []node
	operands  []Expr
	constants []apint.Int
	table     []Expr // open addressing; the length is a power of two

	entries    []entry
	entryIndex map[entry]uint32

	lastCounter Expr // proofs ask for the same one again and again

	retirements []retirement // by increasing index
}

// NewArena returns an empty arena for f, whose control flow is g.
func NewArena(f *ir.Func, g *flow.Graph) *Arena {
	initial := 1 << bits.Len(uint(min(f.NumValues()/2, 1<<12))|16)
	return &Arena{
		f: f, g: g,
		nodes:     make([]node, 1, initial),
		operands:  make([]Expr, 0, initial),
		constants: make([]apint.Int, 0, initial/4),
		table:     make([]Expr, 2*initial),
	}
}

func mix(hash, word uint32) uint32 {
	hash = (hash ^ word) * 0x9e3779b1
	return hash ^ hash>>15
}

// intern returns the node with these parts, exactly as given.
func (x *Arena) intern(kind Kind, typ ir.Type, bits int, aux uint32, operands ...Expr) Expr {
	hash := mix(mix(uint32(kind), uint32(typ)), aux)
	for _, operand := range operands {
		hash = mix(hash, uint32(operand))
	}
	mask := uint32(len(x.table) - 1)
	slot := hash & mask
	for ; x.table[slot] != None; slot = (slot + 1) & mask {
		e := x.table[slot]
		if n := &x.nodes[e]; n.hash == hash && n.kind == kind && n.aux == aux && n.typ == typ && slices.Equal(x.Args(e), operands) {
			if x.retired(e) {
				break // its successor takes its slot
			}
			return e
		}
	}
	n := node{kind: kind, typ: typ, bits: int32(bits), aux: aux, hash: hash, size: 1}
	x.summarize(&n, operands)
	return x.insert(n, slot)
}

// summarize stores a new node's operands and what it inherits from them.
func (x *Arena) summarize(n *node, operands []Expr) {
	n.first, n.count = uint32(len(x.operands)), uint32(len(operands))
	x.operands = append(x.operands, operands...)
	switch n.kind {
	case AddRec:
		n.innermost = flow.Loop(n.aux)
		n.latest = x.mark(x.g.Header(n.innermost))
	case Unknown:
		if b := x.f.BlockOf(ir.Value(n.aux)); b != 0 {
			n.latest = x.mark(b)
		}
	case Load, StrLen, Hoisted:
		at := x.entries[n.aux]
		header, address := x.g.Header(at.loop), &x.nodes[at.address]
		n.latest, n.reach = x.mark(x.g.Idom(header)), x.mark(header)
		n.size, n.depth = min(1+address.size, math.MaxInt32), min(address.depth, math.MaxUint16-1)+1
	}
	n.reach = max(n.reach, n.latest)
	for _, operand := range operands {
		o := &x.nodes[operand]
		n.size = min(n.size+o.size, math.MaxInt32)
		n.depth = max(n.depth, min(o.depth, math.MaxUint16-1)+1)
		n.latest, n.reach, n.innermost = max(n.latest, o.latest), max(n.reach, o.reach), max(n.innermost, o.innermost)
	}
}

// mark places a block for node.latest. One that the graph does not know comes after all others.
func (x *Arena) mark(b ir.Block) int32 {
	if !x.g.Reachable(b) {
		return math.MaxInt32
	}
	return int32(x.g.Index(b)) + 1
}

func (x *Arena) insert(n node, slot uint32) Expr {
	e := Expr(len(x.nodes))
	x.nodes = append(x.nodes, n)
	x.table[slot] = e
	if 2*len(x.nodes) == len(x.table) {
		x.nodes = append(make([]node, 0, len(x.table)), x.nodes...)
		x.operands = slices.Grow(x.operands, len(x.operands))
		x.table = make([]Expr, 2*len(x.table))
		mask := uint32(len(x.table) - 1)
		for old := Expr(1); old <= e; old++ {
			if x.retired(old) {
				continue
			}
			slot = x.nodes[old].hash & mask
			for x.table[slot] != None {
				slot = (slot + 1) & mask
			}
			x.table[slot] = old
		}
	}
	return e
}

// Const returns the low bits of value as a constant.
func (x *Arena) Const(value apint.Int, bits int) Expr {
	value = value.Signed(bits)
	low := value.Low64()
	hash := mix(mix(uint32(bits)<<8, uint32(low)), uint32(low>>32))
	if bits > 64 {
		hash = mix(hash, uint32(value.Shr(64).Low64())+uint32(value.BitLen()))
	}
	mask := uint32(len(x.table) - 1)
	slot := hash & mask
	for ; x.table[slot] != None; slot = (slot + 1) & mask {
		if n := &x.nodes[x.table[slot]]; n.hash == hash && n.kind == Constant && int(n.bits) == bits && x.constants[n.aux].Eq(value) {
			return x.table[slot]
		}
	}
	x.constants = append(x.constants, value)
	n := node{kind: Constant, typ: ir.Int(bits), bits: int32(bits), aux: uint32(len(x.constants) - 1), hash: hash, size: 1}
	return x.insert(n, slot)
}

// Int returns the low bits of value as a constant.
func (x *Arena) Int(value int64, bits int) Expr { return x.Const(apint.New(value), bits) }

// Bool returns true or false as an i1.
func (x *Arena) Bool(value bool) Expr {
	if value {
		return x.Int(1, 1)
	}
	return x.Int(0, 1)
}

// VScale returns the run-time multiplier of scalable vectors.
func (x *Arena) VScale(bits int) Expr { return x.intern(VScale, ir.Int(bits), bits, 0) }

// Unknown returns the leaf that stands for v, an integer or a pointer. An integer constant gives a Constant.
func (x *Arena) Unknown(v ir.Value) Expr {
	typ := x.f.Type(v)
	if typ.IsPointer() {
		return x.intern(Unknown, typ, x.f.Module.Layout.IndexBits(typ), uint32(v))
	}
	if value, ok := x.f.Int(v); ok {
		return x.Const(value, typ.Bits())
	}
	return x.intern(Unknown, typ, typ.Bits(), uint32(v))
}

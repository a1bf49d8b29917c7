package paths

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
)

// maxTermDepth is how many operands deep a value is taken apart.
const maxTermDepth = 10

// A term names a computation of a scan. On one stretch of path, equal terms have equal values unless one is poison.
type term int32

// A node is the last step of a term.
type node struct {
	kind   nodeKind
	op     ir.Op
	pred   ir.Predicate
	typ    ir.Type
	number int64
	args   [3]term
}

type nodeKind uint8

const (
	noNode    nodeKind = iota
	whole              // the value with that number, which is not taken apart
	literal            // the number
	ahead              // so far after the cursor
	element            // the address args[1] bytes after args[0]
	operation          // op on args
	class              // the C library's entry for the character args[0], in the table args[1]
	keepsZero          // a call of args[1] on args[0] that gives 0 for 0
)

// several stands for the characters of a term that is no function of just one.
const several term = -1

func (s *scanner) intern(n node) term {
	if t, known := s.terms[n]; known {
		return t
	}
	t, of := term(len(s.nodes)), term(0)
	switch {
	case n.kind == operation && n.op == ir.OpLoad && n.typ == ir.I8:
		of = t
	case n.kind == class, n.kind == keepsZero:
		of = s.character[n.args[0]]
	case n.kind == operation && n.op != ir.OpLoad && n.op != ir.OpCall:
		for _, arg := range n.args {
			if other := s.character[arg]; of == 0 {
				of = other
			} else if other != 0 && other != of {
				of = several
			}
		}
	case n.kind != literal:
		of = several
	}
	s.terms[n], s.nodes, s.character = t, append(s.nodes, n), append(s.character, of)
	return t
}

// termOf returns what v is on the path at hand.
func (s *scanner) termOf(v ir.Value, depth int) term {
	f := s.ev.F
	s.fuel--
	if c, constant := f.Int64(v); constant {
		return s.intern(node{kind: literal, typ: f.Type(v), number: c})
	}
	if f.Op(v) == ir.OpPhi {
		for _, b := range slices.Backward(s.bound) {
			if b.phi == v {
				return b.to
			}
		}
	} else if depth > 0 && s.fuel > 0 && s.inside(v) && s.repeats(v) {
		if n := s.nodeOf(v, depth-1); n.kind != noNode {
			return s.intern(n)
		}
	}
	return s.intern(node{kind: whole, typ: f.Type(v), number: int64(v)})
}

func (s *scanner) repeats(v ir.Value) bool {
	repeats, known := s.repeating[v]
	if !known {
		repeats = s.ev.M.Repeats(v, s.loop)
		s.repeating[v] = repeats
	}
	return repeats
}

func (s *scanner) nodeOf(v ir.Value, depth int) node {
	f := s.ev.F
	n, operands := node{kind: operation, op: f.Op(v), typ: f.Type(v)}, f.Args(v)
	switch {
	case n.op == ir.OpGEP:
		if base, index := byteSubscript(f, v); index != 0 {
			n, operands = node{kind: element, typ: n.typ}, []ir.Value{base, index}
		} else {
			n.number = int64(f.SourceType(v))
		}
	case n.op == ir.OpLoad && memory.ReadsCharacterClass(f, v) && len(f.Args(operands[0])) == 2:
		n.kind, n.number, operands = class, int64(f.SourceType(operands[0])), []ir.Value{f.Arg(operands[0], 1), f.Arg(operands[0], 0)}
	case n.op == ir.OpCall:
		if operands = append(slices.Clone(f.CallArgs(v)), f.Callee(v)); len(operands) == 2 && memory.MapsZeroToZero(f, v) {
			n.kind = keepsZero
		}
	case n.op == ir.OpICmp:
		n.pred = f.Pred(v)
	case n.op != ir.OpLoad && n.op != ir.OpSelect && n.op != ir.OpZExt && n.op != ir.OpSExt && n.op != ir.OpTrunc && !n.op.IsIntBinary():
		return node{}
	}
	if len(operands) > len(n.args) {
		return node{}
	}
	for i, operand := range operands {
		n.args[i] = s.termOf(operand, depth)
	}
	from, by := s.nodes[n.args[0]], s.nodes[n.args[1]]
	if (n.kind == element || n.op == ir.OpAdd) && from.kind == ahead && by.kind == literal && by.number >= 0 && by.number <= maxStep {
		s.Within = s.Within && s.text.keepsPlace(f, v)
		from.number += by.number
		return from
	}
	if n.op == ir.OpLoad && n.typ == ir.I8 && s.Load == 0 && s.isAtCursor(n.args[0]) {
		s.Load = v
	}
	return n
}

// byteSubscript takes apart an address that is index bytes after a base. It gives no index for any other.
func byteSubscript(f *ir.Func, address ir.Value) (base, index ir.Value) {
	if f.Op(address) != ir.OpGEP || !f.IsInstr(address) {
		return 0, 0
	}
	for step := range f.GEPSteps(address) {
		c, constant := f.Int64(step.Index)
		switch {
		case step.Scalable:
			return 0, 0
		case step.Index != 0 && step.Scale == 1 && index == 0:
			index = step.Index
		case step.Scale != 0 && (!constant || c != 0):
			return 0, 0
		}
	}
	return f.Arg(address, 0), index
}

// evaluate returns the bits of a term, given those of its character, if they follow.
func (s *scanner) evaluate(t term, c int64) (none apint.Int, known bool) {
	n := &s.nodes[t]
	switch {
	case !n.typ.IsInt():
		return none, false
	case n.kind == literal:
		return apint.New(n.number).Unsigned(n.typ.Bits()), true
	case s.character[t] == t:
		return apint.New(c), true
	}
	a, known := s.evaluate(n.args[0], c)
	switch bits := n.typ.Bits(); {
	case !known:
		return none, false
	case n.kind == class:
		return apint.New(memory.ClassOfZero), a.IsZero()
	case n.kind == keepsZero:
		return none, a.IsZero()
	case n.op == ir.OpSelect && a.IsZero():
		return s.evaluate(n.args[2], c)
	case n.op == ir.OpSelect:
		return s.evaluate(n.args[1], c)
	case n.op == ir.OpZExt, n.op == ir.OpSExt, n.op == ir.OpTrunc:
		return a.Wrap(s.nodes[n.args[0]].typ.Bits(), n.op == ir.OpSExt).Unsigned(bits), true
	}
	b, known := s.evaluate(n.args[1], c)
	switch n.op {
	case ir.OpICmp:
		if n.pred.Holds(a, b, s.nodes[n.args[0]].typ.Bits()) {
			return apint.New(1), known
		}
		return none, known
	case ir.OpAdd:
		a = a.Add(b)
	case ir.OpSub:
		a = a.Sub(b)
	case ir.OpAnd:
		a = a.And(b)
	case ir.OpOr:
		a = a.Or(b)
	case ir.OpXor:
		a = a.Xor(b)
	default:
		return none, false
	}
	return a.Unsigned(n.typ.Bits()), known
}

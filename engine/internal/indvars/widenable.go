package indvars

import (
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A widening holds the narrow values that some extensions inside loops are computed from. It decides which
// of them can have a wide copy: a wide value, computed without any extension in its own loop, whose low
// bits are the narrow value. A wide copy is exact at a point if there the narrow value is poison or
// extends to the wide copy.
//
// A value can have a wide copy if each operand is invariant in the value's loop, or has a wide copy that is
// exact where it is used. Phis make that rule circular, and the widening takes its greatest solution,
// which is right by induction over the run. It thus also covers counters that advance only on some
// paths, and which are no recurrences.
type widening struct {
	*simplifier
	wide   ir.Type
	signed bool

	nodes []node  // nodes[0] is unused
	slot  []int32 // by value: its index in nodes
	work  []int32
}

type node struct {
	value, widened ir.Value
	blocked        bool // it cannot have a wide copy
	varies         bool // it depends on a loop's variable
	wanted         bool
	exactness      exactness
}

// exactness says whether a wide copy is exact wherever it is defined.
type exactness uint8

const (
	notAsked exactness = iota
	everywhere
	notEverywhere
)

// node returns the node of v, or nil. The pointer is good until the next node is added.
func (w *widening) node(v ir.Value) *node {
	if int(v) >= len(w.slot) || w.slot[v] == 0 {
		return nil
	}
	return &w.nodes[w.slot[v]]
}

func (w *widening) add(v ir.Value) *node {
	if n := w.node(v); n != nil {
		return n
	}
	w.slot = grown(w.slot, w.f.NumValues())
	w.slot[v] = int32(len(w.nodes))
	w.nodes = append(w.nodes, node{value: v})
	return w.node(v)
}

// reset empties the widening for another type and signedness.
func (w *widening) reset(wide ir.Type, signed bool) {
	for _, n := range w.nodes {
		if n.value != 0 {
			w.slot[n.value] = 0
		}
	}
	w.wide, w.signed, w.nodes = wide, signed, append(w.nodes[:0], node{})
}

// solve finds the values behind the extensions and blocks those that cannot have a wide copy. Shape
// alone rules out most, so it goes first and the analysis is asked only about the rest.
func (w *widening) solve(extensions []ir.Value) {
	for _, ext := range extensions {
		if v := w.f.Arg(ext, 0); w.loopOf(v) != flow.NoLoop {
			w.add(v)
		}
	}
	for i := 1; i < len(w.nodes); i++ {
		v := w.nodes[i].value
		operands, ok := w.operands(v)
		if !ok {
			w.block(v)
		}
		for _, operand := range operands {
			if w.loopOf(operand) != flow.NoLoop {
				w.add(operand)
			}
		}
	}
	w.spreadBlocks()
	for i := 1; i < len(w.nodes); i++ {
		if n := w.nodes[i]; !n.blocked && !w.operandsAreExact(n.value) {
			w.block(n.value)
			w.spreadBlocks()
		}
	}
	w.findVarying()
}

// operands returns the operands of v that its wide copy needs wide, or false if v's operation does not
// commute with the extension even when nothing wraps. Divisions are left narrow, which is faster.
func (w *widening) operands(v ir.Value) ([]ir.Value, bool) {
	f, args := w.f, w.f.Args(v)
	if !w.isWorkable(w.loopOf(v)) {
		return nil, false
	}
	switch op := f.Op(v); op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor:
		return args, true
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		if _, ok := shiftAmount(f, v); ok && (op == ir.OpShl || (op == ir.OpAShr) == w.signed) {
			return args[:1], true
		}
	case ir.OpPhi:
		if _, hasRoom := f.AtStart(f.BlockOf(v)); hasRoom {
			return args, true
		}
	case ir.OpSelect:
		return args[1:], true
	case ir.OpZExt, ir.OpSExt:
		return nil, op == ir.OpZExt || w.signed
	case ir.OpTrunc:
		return nil, f.Type(args[0]).Bits() >= w.wide.Bits()
	case ir.OpCall:
		if pred, ok := choosingPredicate(f.Intrinsic(v)); ok && (w.signed || pred.IsUnsigned()) {
			return f.CallArgs(v), true
		}
	}
	return nil, false
}

// isOutside reports whether operand is defined outside user's loop, and so can be extended before it.
func (w *widening) isOutside(operand, user ir.Value) bool {
	return !w.g.Contains(w.loopOf(user), w.loopOf(operand))
}

func (w *widening) block(v ir.Value) {
	w.node(v).blocked = true
	w.work = append(w.work, w.slot[v])
}

// spreadBlocks blocks whatever needs the wide copy of a newly blocked value.
func (w *widening) spreadBlocks() {
	w.spread(func(from ir.Value, user *node) bool {
		if user.blocked || w.isOutside(from, user.value) || !w.needsWide(user.value, from) {
			return false
		}
		user.blocked = true
		return true
	})
}

// needsWide tells the operands that a wide copy takes wide from those it takes as they are.
func (w *widening) needsWide(user, operand ir.Value) bool {
	return !w.f.Op(user).IsCast() && w.f.Type(user) == w.f.Type(operand)
}

// findVarying marks what depends on a header phi or on an already wide value. Widening anything
// else would only trade one extension for others.
func (w *widening) findVarying() {
	for i := 1; i < len(w.nodes); i++ {
		n := &w.nodes[i]
		if op := w.f.Op(n.value); !n.blocked && (op == ir.OpTrunc || op == ir.OpPhi && w.g.IsHeader(w.f.BlockOf(n.value))) {
			n.varies = true
			w.work = append(w.work, int32(i))
		}
	}
	w.spread(func(_ ir.Value, user *node) bool {
		changed := !user.blocked && !user.varies
		user.varies = user.varies || changed
		return changed
	})
}

// spread offers each node on the work list to its users in the widening, and queues those that change.
func (w *widening) spread(visit func(from ir.Value, user *node) bool) {
	for len(w.work) > 0 {
		from := w.nodes[w.work[len(w.work)-1]].value
		w.work = w.work[:len(w.work)-1]
		for use := range w.f.Uses(from) {
			if user := w.node(use.User); user != nil && visit(from, user) {
				w.work = append(w.work, w.slot[use.User])
			}
		}
	}
}

func (w *widening) operandsAreExact(v ir.Value) bool {
	operands, _ := w.operands(v)
	for i, operand := range operands {
		if !w.isOutside(operand, v) && !w.exactFor(operand, v, i) {
			return false
		}
	}
	return true
}

// exactFor reports whether the wide copy of v is exact as operand i of user.
func (w *widening) exactFor(v, user ir.Value, i int) bool {
	if w.f.Op(user) != ir.OpPhi {
		return w.exactAt(v, user)
	}
	return w.exactEverywhere(v) || w.stepsWithoutWrap(user, v) || w.exactAt(v, w.f.Terminator(w.f.Targets(user)[i]))
}

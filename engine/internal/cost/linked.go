package cost

import (
	"slices"
	"strings"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
)

// How the sizes of linked structures are written.
const (
	listLength = "length(%s)"
	treeHeight = "height(%s)"
	treeNodes  = "nodes(%s)" // one that several links lead to counts once for each way to it
)

// maxLinks is how many choices may lie between a node and the next.
const maxLinks = 8

// A walk is a loop that follows links until it meets a null pointer or a sentinel:
//
//	for (p = head; p; p = p->next)            length(head)
//	while (t) t = ... ? t->left : t->right    height(t)
type walk struct {
	start ir.Value
	form  string    // of the size that bounds it; "" if the loop is no walk
	field apint.Int // the offset of a list's link
}

func (b *body) walkOf(l flow.Loop) walk {
	f, g := b.f, b.scev.G
	if !slices.ContainsFunc(g.Exits(l), func(exit flow.Edge) bool { return b.testsPointer(exit.From, l) }) {
		return walk{}
	}
	for phi := range f.Phis(g.Header(l)) {
		start := b.scev.B.SoleInput(phi, l, false)
		if !f.Type(phi).IsPointer() || start == 0 {
			continue
		}
		next := b.scev.B.BackedgeInputs(phi, l)
		switch fields, ok := b.links(next, phi); {
		case len(next) == 1 && (ok && b.isContainers(phi, next[0]) || b.isSuccessor(next[0], phi)):
			return walk{start: start, form: cppSize}
		case ok && len(fields) == 1:
			return walk{start, listLength, fields[0]}
		case ok:
			return walk{start: start, form: treeHeight}
		}
	}
	return walk{}
}

// walked bounds the backedges of a walk.
func (b *body) walked(l flow.Loop) (poly.Poly, bool) {
	w := b.walkOf(l)
	switch w.form {
	case "":
		return poly.Poly{}, false
	case cppSize:
		if !b.endsAtStart(l, w.start) {
			w.start = b.containerOf(w.start)
		}
	case listLength:
		w.start = b.headOf(w.start, w.field)
	}
	return b.peakOf(w.form, w.start, b.f.Terminator(b.scev.G.Header(l))), true
}

// endsAtStart reports whether a walk sets out from its sentinel, as one that reads a list's first link in its header does.
// The sentinel is then the container.
func (b *body) endsAtStart(l flow.Loop, start ir.Value) bool {
	test, _, _ := b.f.CondBr(b.f.Terminator(b.scev.G.Header(l)))
	return b.f.Op(start) != ir.OpLoad && b.f.Op(test) == ir.OpICmp && slices.Contains(b.f.Args(test), start)
}

// isContainers reports whether a node's link is read by a library's code, or by the hidden iterator of a range-for.
func (b *body) isContainers(node, link ir.Value) bool {
	return len(b.terms.Source.InlinedAround(link)) > 0 || strings.HasPrefix(b.f.Name(node), "__begin")
}

// isSuccessor reports whether next is what the library of C++ finds after a node of a map or a set.
func (b *body) isSuccessor(next, node ir.Value) bool {
	g := b.f.CalledFunc(next)
	return g != nil && strings.HasPrefix(g.Name, "_ZSt18_Rb_tree_increment") && b.operand(next, 0) == node
}

// headOf returns where the outermost of the walks began that have led to a node along one field.
func (b *body) headOf(node ir.Value, field apint.Int) ir.Value {
	follows := func(pointers []ir.Value, from ir.Value) bool {
		fields, ok := b.links(pointers, from)
		return ok && len(fields) == 1 && fields[0].Eq(field)
	}
	walker := node
	if b.f.Op(node) == ir.OpLoad && follows([]ir.Value{node}, b.baseOf(b.f.Arg(node, 0))) {
		walker = b.baseOf(b.f.Arg(node, 0))
	}
	if b.f.Op(walker) != ir.OpPhi || !b.scev.G.IsHeader(b.f.BlockOf(walker)) {
		return node
	}
	l := b.scev.G.LoopOfValue(walker)
	if start := b.scev.B.SoleInput(walker, l, false); start != 0 && follows(b.scev.B.BackedgeInputs(walker, l), walker) {
		return b.headOf(start, field)
	}
	return node
}

// testsPointer reports whether a block's branch depends on two pointers being equal.
func (b *body) testsPointer(block ir.Block, l flow.Loop) (found bool) {
	test, ifTrue, _ := b.f.CondBr(b.f.Terminator(block))
	if test != 0 {
		b.scev.B.Conjuncts(test, b.scev.G.InLoop(l, ifTrue), l, func(part ir.Value, _ bool) {
			found = found || b.f.Op(part) == ir.OpICmp && b.f.Pred(part).IsEquality() && b.f.Type(b.f.Arg(part, 0)).IsPointer()
		})
	}
	return found
}

// links returns the offsets of the fields of node from which pointers are read, if each is in a node that was read so.
func (b *body) links(pointers []ir.Value, node ir.Value) (fields []apint.Int, ok bool) {
	f, x := b.f, b.scev.X
	for i := 0; i < len(pointers); i++ {
		v := b.baseOf(pointers[i])
		switch {
		case len(pointers) > 2*maxLinks:
			return nil, false
		case f.Op(v) == ir.OpPhi && !b.scev.G.IsHeader(f.BlockOf(v)):
			pointers = append(slices.Clip(pointers), f.Args(v)...)
		case f.Op(v) == ir.OpSelect:
			pointers = append(slices.Clip(pointers), f.Args(v)[1:]...)
		case f.Op(v) == ir.OpLoad && b.baseOf(f.Arg(v, 0)) == node:
			offset, constant := x.Constant(x.Offset(b.scev.Of(f.Arg(v, 0))))
			if !constant {
				return nil, false
			} else if !slices.ContainsFunc(fields, offset.Eq) {
				fields = append(fields, offset)
			}
		default:
			return nil, false
		}
	}
	return fields, true
}

// baseOf returns the pointer that v is an offset from.
func (b *body) baseOf(v ir.Value) ir.Value {
	if e := b.scev.Of(v); e != expr.None && b.scev.X.IsPointer(e) && b.scev.X.Value(b.scev.X.Base(e)) != 0 {
		return b.scev.X.Value(b.scev.X.Base(e))
	}
	return v
}

// descended bounds the nodes of a list or a tree that a function goes down by calling itself on a parameter's fields.
// To visit one field twice would take exponential time.
func (b *body) descended(calls []ir.Value, width int) (poly.Bound, bool) {
	for i, param := range b.f.Params() {
		var args []ir.Value
		for _, call := range calls {
			args = append(args, b.operand(call, i))
		}
		if !b.f.Type(param).IsPointer() || slices.Contains(args, 0) {
			continue
		}
		single := func(arg ir.Value) bool { fields, _ := b.links([]ir.Value{arg}, param); return len(fields) == 1 }
		switch fields, ok := b.links(args, param); {
		case ok && width == 1 && len(fields) == 1:
			return poly.SizeOf(b.peakOf(listLength, param, calls[0])), true
		case ok && width == 1:
			return poly.SizeOf(b.peakOf(treeHeight, param, calls[0])), true
		case ok && len(fields) == len(calls) && width <= len(calls) && !slices.ContainsFunc(args, func(arg ir.Value) bool { return !single(arg) }):
			return poly.SizeOf(b.peakOf(treeNodes, param, calls[0])), true
		}
	}
	return poly.Bound{}, false
}

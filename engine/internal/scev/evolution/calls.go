package evolution

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/scev/proof"
)

// readValue maps a load or a call of strlen.
func (ev *Evolution) readValue(v ir.Value) expr.Expr {
	r, ok := ev.ReadOf(v)
	if !ok {
		return expr.None
	}
	e, flags := ev.resolve(r)
	ev.values[v].counterFlags = flags
	if e == expr.None && r.Kind == expr.StrLen {
		return ev.facts.PublishLeaf(v, proof.StringLengths(ev.Width(v)), 0)
	}
	return e
}

// result maps a call by what its callee's body says.
func (ev *Evolution) result(call ir.Value, at proof.Point) expr.Expr {
	if ev.isStrLen(call) {
		return ev.readValue(call)
	}
	if term := ev.M.Result(call); term != nil {
		if e := ev.restate(term, call); e != expr.None {
			return e
		}
	}
	if bounds, known := ev.M.Returned(call); known {
		return ev.opaque(call, at, apint.Wrapped(bounds, ev.Width(call)), 0)
	}
	return expr.None
}

// restate returns a callee's term for the arguments and the memory of one call, or None. It ignores flags, which only add
// poison.
func (ev *Evolution) restate(t *memory.Term, call ir.Value) expr.Expr {
	x := ev.X
	var args [3]expr.Expr
	for i, arg := range t.Args {
		if args[i] = ev.restate(arg, call); args[i] == expr.None {
			return expr.None
		}
	}
	switch bits := t.Type.Bits(); t.Op {
	case ir.OpParam:
		return ev.Operand(call, int(t.Number))
	case ir.OpConstInt:
		return x.Int(t.Number, bits)
	case ir.OpGEP:
		return x.Plus(args[0], t.Number)
	case ir.OpLoad:
		if where, ok := ev.M.ReadBy(call, t); ok {
			return ev.Resolve(Read{expr.Load, args[0], t.Type, where, call})
		}
	case ir.OpAdd, ir.OpSub, ir.OpMul:
		return ev.arithmetic(t.Op, args[0], args[1])
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt:
		return ev.Extend(args[0], bits, t.Op == ir.OpSExt, ev.Before(call))
	case ir.OpPtrToInt:
		if address := x.PtrToInt(args[0]); address != expr.None {
			return x.Resize(address, bits, false)
		}
	case ir.OpICmp:
		return x.ICmp(t.Pred, args[0], args[1])
	case ir.OpSelect:
		return ev.choose(args[0], args[1], args[2])
	case ir.OpShl, ir.OpLShr, ir.OpUDiv:
		return ev.byConstant(t.Op, args[0], args[1])
	}
	return expr.None
}

func (ev *Evolution) byConstant(op ir.Op, e, amount expr.Expr) expr.Expr {
	x := ev.X
	c, constant := x.Unsigned(amount)
	switch {
	case !constant || op == ir.OpUDiv && c.IsZero() || op != ir.OpUDiv && !c.Less(apint.New(int64(x.Bits(e)))):
		return expr.None
	case op == ir.OpUDiv:
		return x.UDiv(e, amount)
	case op == ir.OpShl:
		return x.Scale(e, apint.Pow2(int(c.Low64())))
	}
	return x.UDiv(e, x.Const(apint.Pow2(int(c.Low64())), x.Bits(e)))
}

// SizeOfObject returns a number of bytes that the object which a pointer leads to throughout one run of l does not exceed,
// in the pointer's width; or None.
func (ev *Evolution) SizeOfObject(pointer ir.Value, l flow.Loop) expr.Expr {
	x, g, object, bits := ev.X, ev.G, ev.M.Object(pointer), ev.Width(pointer)
	size, constant := ev.F.ObjectSize(object)
	if !constant {
		largest, known := ev.M.Largest(object)
		size, constant = apint.New(largest), known
	}
	if constant && size.Fits(bits, true) {
		return x.Const(size, bits)
	}
	// An allocation that runs more than once must be the latest, or it may have had other arguments.
	b := g.BlockOf(object)
	if !ev.F.Op(object).IsCall() || g.InLoop(l, b) || !g.InLoop(g.LoopOf(b), g.Header(l)) || !g.Dominates(b, g.Header(l)) || g.OnCycle(b) ||
		g.LoopOf(b) != flow.NoLoop && x.Value(x.Base(ev.SeenFrom(pointer, ev.B.Tail(l)))) != object {
		return expr.None
	}
	if term := ev.M.Allocated(object); term != nil && term.Type == ir.Int(bits) {
		if e := ev.restate(term, object); e != expr.None && x.DefinedBefore(e, l) && !ev.HasUndef(e) {
			return e
		}
	}
	return expr.None
}

// hoist returns a leaf for v that is invariant in the outermost loop in which v does not change, or else v's own leaf.
func (ev *Evolution) hoist(v ir.Value) expr.Expr {
	l := flow.NoLoop
	if ev.G.LoopOfValue(v) != flow.NoLoop && ev.Width(v) <= proof.MaxBits {
		l = ev.M.InvariantIn(v)
	}
	if l == flow.NoLoop {
		return ev.X.Unknown(v)
	}
	leaf := ev.X.Hoisted(v, l)
	// Its range must hold on entry, so it cannot be v's, which may rest on the guards between there and v.
	if op := ev.F.Op(v); op.IsIntBinary() || op.IsCall() && ev.F.Intrinsic(v) == ir.NotIntrinsic {
		ev.translate(v, ev.Entry(l))
	}
	return leaf
}

// opaque returns v as a leaf, with a range and a number of trailing zeros that it has unless it is poison. Seen from the
// entry of a loop around it, that is the leaf which hoist makes.
func (ev *Evolution) opaque(v ir.Value, at proof.Point, r apint.Range, zeros int) expr.Expr {
	if at != ev.Before(v) {
		return ev.facts.PublishRange(ev.X.Hoisted(v, ev.G.LoopOf(at.Block())), r, zeros)
	}
	return ev.facts.PublishLeaf(v, r, zeros)
}

// Passed publishes what all callers pass for the parameters, and returns that as conditions.
func (ev Builder) Passed() (conditions []expr.Expr) {
	x := ev.X
	for _, param := range ev.F.Params() {
		bounds, known := ev.M.Passed(param)
		if !known {
			continue
		}
		leaf := x.Unknown(param)
		lo, hi := x.Const(bounds.Lo, x.Bits(leaf)), x.Const(bounds.Hi, x.Bits(leaf))
		if lo == hi {
			conditions, ev.values[param].expr = append(conditions, x.ICmp(ir.EQ, leaf, lo)), lo
		} else {
			conditions = append(conditions, x.ICmp(ir.SGE, leaf, lo), x.ICmp(ir.SLE, leaf, hi))
		}
		ev.facts.PublishLeaf(param, apint.Wrapped(bounds, x.Bits(leaf)), 0)
	}
	return conditions
}

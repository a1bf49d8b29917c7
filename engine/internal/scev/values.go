package scev

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// value returns the expression of an integer or pointer where it is defined, mapping its operands first.
func (a *Analysis) value(v ir.Value) expr.Expr {
	if int(v) >= len(a.values) {
		return a.X.Unknown(v)
	}
	if e := a.values[v].expr; e != expr.None {
		return e
	}
	base := len(a.pending)
	a.pending = append(a.pending, v)
	for len(a.pending) > base {
		top := len(a.pending) - 1
		w := a.pending[top]
		if a.values[w].expr == expr.None {
			if a.pushInputs(w); len(a.pending)-1 > top {
				continue
			}
			a.values[w].expr = a.build(w)
			if a.current != flow.NoLoop {
				a.mapped = append(a.mapped, w)
			}
		}
		a.pending = a.pending[:top]
	}
	return a.values[v].expr
}

// pushInputs stacks the unmapped operands that building v will read, so that a long chain needs no recursion.
func (a *Analysis) pushInputs(v ir.Value) {
	if !a.interpreted(v) || a.values[v].phi != 0 {
		return
	}
	if a.F.Op(v) == ir.OpExtractValue {
		v = a.F.Arg(v, 0)
	}
	for i, operand := range a.F.Args(v) {
		if a.F.Op(v) == ir.OpPhi && !a.G.Reachable(a.F.Targets(v)[i]) {
			continue // such an input need not dominate anything
		}
		if a.G.Reachable(a.G.BlockOf(operand)) && a.values[operand].expr == expr.None && a.bits(operand) != 0 && !a.tooEarly(operand) {
			a.pending = append(a.pending, operand)
		}
	}
}

// interpreted reports whether v's expression or range follows from its operands.
func (a *Analysis) interpreted(v ir.Value) bool {
	f := a.F
	if f.IsInstr(v) && !a.G.Reachable(a.G.BlockOf(v)) || a.bits(v) > maxBits {
		return false
	}
	switch op := f.Op(v); op {
	case ir.OpGEP, ir.OpSelect, ir.OpFreeze:
		return true
	case ir.OpPhi:
		return a.values[v].phi != 0 || !a.G.OnCycle(a.G.BlockOf(v))
	case ir.OpICmp, ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpPtrToInt:
		return a.bits(f.Arg(v, 0)) <= maxBits
	case ir.OpBitCast:
		return f.Type(f.Arg(v, 0)).IsPointer() || f.Type(f.Arg(v, 0)) == f.Type(v)
	case ir.OpCall:
		return f.Intrinsic(v) != ir.NotIntrinsic || a.returnedArgument(v) != 0
	case ir.OpExtractValue:
		op, _ := a.checkedOperation(f.Arg(v, 0))
		return op != ir.OpNone
	default:
		return op.IsIntBinary()
	}
}

// tooEarly reports whether v lies in a loop that the schedule has not reached.
func (a *Analysis) tooEarly(v ir.Value) bool { return a.loops[a.G.LoopOfValue(v)].state == unvisited }

func (a *Analysis) build(v ir.Value) expr.Expr {
	if !a.interpreted(v) {
		return a.X.Unknown(v)
	}
	e := a.translate(v, a.before(v))
	if e == expr.None || a.X.Size(e) > maxSize {
		a.values[v].oversized = e != expr.None
		return a.standIn(v, e)
	}
	return e
}

// standIn returns v as a leaf, which keeps the range of the expression, if any, that it replaces.
func (a *Analysis) standIn(v ir.Value, e expr.Expr) expr.Expr {
	if e == expr.None {
		return a.X.Unknown(v)
	}
	return a.opaque(v, a.rangeOf(e), a.trailingZeros(e))
}

// operand returns operand i of v as v sees it.
func (a *Analysis) operand(v ir.Value, i int) expr.Expr {
	return a.seenFrom(a.F.Arg(v, i), a.G.BlockOf(v))
}

// translate returns v's expression, or None if there is nothing to say. Flags only add poison, so ignoring them is safe.
func (a *Analysis) translate(v ir.Value, at point) expr.Expr {
	x, f := a.X, a.F
	switch op := f.Op(v); op {
	case ir.OpPhi:
		if phi := a.headerPhi(v); phi != nil {
			return phi.solved
		}
		return a.mergePhi(v)
	case ir.OpTrunc:
		return x.Trunc(a.operand(v, 0), a.bits(v))
	case ir.OpZExt, ir.OpSExt:
		return a.extendOperand(v, a.bits(v), op == ir.OpSExt, at, maxValueDepth)
	case ir.OpPtrToInt:
		if address := x.PtrToInt(a.operand(v, 0)); address != expr.None {
			return x.Resize(address, a.bits(v), false)
		}
		return expr.None
	case ir.OpBitCast:
		return a.operand(v, 0)
	case ir.OpGEP:
		var buffer [6]expr.Expr
		return x.Add(a.offsets(append(buffer[:0], a.operand(v, 0)), v, at)...)
	case ir.OpICmp:
		return x.ICmp(f.Pred(v), a.operand(v, 0), a.operand(v, 1))
	case ir.OpSelect:
		return a.choose(a.operand(v, 0), a.operand(v, 1), a.operand(v, 2))
	case ir.OpFreeze:
		if f.Op(f.Arg(v, 0)) == ir.OpConstInt || f.IsNoUndef(f.Arg(v, 0)) {
			return a.operand(v, 0)
		}
		return expr.None
	case ir.OpCall:
		return a.call(v, at)
	case ir.OpExtractValue:
		return a.checkedResult(v)
	default:
		return a.binary(v, a.operand(v, 0), a.operand(v, 1), at)
	}
}

// offsets appends the parts of the byte offset of a getelementptr.
func (a *Analysis) offsets(parts []expr.Expr, gep ir.Value, at point) []expr.Expr {
	x, bits := a.X, a.bits(gep)
	var buffer [4]ir.GEPTerm
	constant, terms := a.F.DecomposeGEP(gep, buffer[:0])
	if !constant.IsZero() || len(terms) == 0 {
		parts = append(parts, x.Const(constant, bits))
	}
	for _, term := range terms {
		index := x.Int(1, bits)
		if term.Index != 0 {
			index = a.extendValue(term.Index, bits, true, at, maxValueDepth)
		}
		if term.Scalable {
			index = x.Mul(index, x.VScale(bits))
		}
		parts = append(parts, x.Scale(index, apint.FromUint64(term.Scale)))
	}
	return parts
}

// mergePhi maps a phi outside a header. An expression that all inputs share has leaves that dominate every predecessor,
// and so the phi.
func (a *Analysis) mergePhi(v ir.Value) expr.Expr {
	b := a.G.BlockOf(v)
	type input struct {
		e    expr.Expr
		from ir.Block
	}
	var buffer [4]input
	inputs, same := buffer[:0], true
	for i, from := range a.F.Targets(v) {
		if a.G.Reachable(from) {
			inputs = append(inputs, input{a.seenAcross(a.F.Arg(v, i), flow.Edge{From: from, To: b}), from})
			same = same && inputs[len(inputs)-1].e == inputs[0].e
		}
	}
	if same {
		return inputs[0].e
	}
	cond, yes, no := a.F.CondBr(a.F.Last(a.G.Idom(b)))
	if len(inputs) == 2 && cond != 0 && yes != no && a.G.LoopOf(a.G.Idom(b)) == a.G.LoopOf(b) {
		for i, first := range inputs {
			second := inputs[1-i]
			if a.arrivesVia(first.from, b, yes) && a.arrivesVia(second.from, b, no) {
				if e := a.minMaxIdiom(a.seenFrom(cond, b), first.e, second.e); e != expr.None {
					return e
				}
			}
		}
	}
	var joined apint.Range
	zeros, all := a.bits(v), apint.Full(a.bits(v))
	for i, in := range inputs {
		if zeros = min(zeros, a.trailingZeros(in.e)); i > 0 && joined == all {
			continue
		}
		a.publishEdge(in.from, b)
		if r := a.rangeAt(in.e, onEdge(in.from, b)); i == 0 {
			joined = r
		} else {
			joined = joined.Join(r)
		}
	}
	return a.opaque(v, joined, zeros)
}

// arrivesVia reports whether the edge from pred to b can be reached only by leaving b's dominator for side.
func (a *Analysis) arrivesVia(pred, b, side ir.Block) bool {
	fork := a.G.Idom(b)
	if pred == fork {
		return side == b
	}
	return a.G.EdgeDominates(flow.Edge{From: fork, To: side}, pred)
}

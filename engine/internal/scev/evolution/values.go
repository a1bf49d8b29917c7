package evolution

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/scev/proof"
)

// Of returns the expression of an integer or pointer where it is defined, mapping its operands first.
func (ev *Evolution) Of(v ir.Value) expr.Expr {
	if int(v) >= len(ev.values) {
		return ev.X.Unknown(v)
	}
	if e := ev.values[v].expr; e != expr.None {
		return e
	}
	if ev.frozen && ev.F.IsInstr(v) {
		return ev.X.Unknown(v)
	}
	if ev.nesting++; ev.nesting%maxNesting == 0 {
		ev.mapAllBefore(v)
	}
	base := len(ev.pending)
	ev.pending = append(ev.pending, v)
	for len(ev.pending) > base {
		top := len(ev.pending) - 1
		w := ev.pending[top]
		if ev.values[w].expr == expr.None {
			if ev.pushInputs(w); len(ev.pending)-1 > top {
				continue
			}
			ev.values[w].expr = ev.build(w)
			if ev.current != flow.NoLoop {
				ev.mapped = append(ev.mapped, w)
			}
		}
		ev.pending = ev.pending[:top]
	}
	ev.nesting--
	return ev.values[v].expr
}

// mapAllBefore cuts short a long chain of loads, which find stored values by recursion. Where the schedule is done, that may
// happen at any time; elsewhere the chain's length depends on nothing but the schedule.
func (ev *Evolution) mapAllBefore(v ir.Value) {
	b := ev.G.BlockOf(v)
	if !ev.G.Reachable(b) {
		return
	}
	ev.mapBlocksBefore(min(ev.G.Index(b), ev.settled))
	for i := ev.settled; i < ev.G.Index(b); i++ {
		ev.mapUntil(ev.G.Order()[i], 0)
	}
	ev.mapUntil(b, v)
}

func (ev *Evolution) mapBlocksBefore(index int) {
	for ; ev.inOrder < index; ev.inOrder++ {
		ev.mapUntil(ev.G.Order()[ev.inOrder], 0)
	}
}

// mapUntil maps the values of b that come before end, or all for none.
func (ev *Evolution) mapUntil(b ir.Block, end ir.Value) {
	for v := ev.F.First(b); v != end && v != 0; v = ev.F.Next(v) {
		if ev.Width(v) != 0 && !ev.tooEarly(v) {
			ev.Of(v)
		}
	}
}

// pushInputs stacks the unmapped operands that building v will read, so that a long chain needs no recursion.
func (ev *Evolution) pushInputs(v ir.Value) {
	if !ev.interpreted(v) || ev.values[v].phi != 0 {
		return
	}
	if ev.F.Op(v) == ir.OpExtractValue {
		v = ev.F.Arg(v, 0)
	}
	for i, operand := range ev.F.Args(v) {
		if ev.F.Op(v) == ir.OpPhi && !ev.G.Reachable(ev.F.Targets(v)[i]) {
			continue // such an input need not dominate anything
		}
		if ev.G.Reachable(ev.G.BlockOf(operand)) && ev.values[operand].expr == expr.None && ev.Width(operand) != 0 && !ev.tooEarly(operand) {
			ev.pending = append(ev.pending, operand)
		}
	}
}

// interpreted reports whether v's expression or range follows from its operands.
func (ev *Evolution) interpreted(v ir.Value) bool {
	f := ev.F
	if f.IsInstr(v) && !ev.G.Reachable(ev.G.BlockOf(v)) || ev.Width(v) > proof.MaxBits {
		return false
	}
	switch op := f.Op(v); op {
	case ir.OpGEP, ir.OpSelect, ir.OpFreeze:
		return true
	case ir.OpPhi:
		return ev.values[v].phi != 0 || !ev.G.OnCycle(ev.G.BlockOf(v))
	case ir.OpICmp, ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpPtrToInt:
		return ev.Width(f.Arg(v, 0)) <= proof.MaxBits
	case ir.OpBitCast:
		return f.Type(f.Arg(v, 0)).IsPointer() || f.Type(f.Arg(v, 0)) == f.Type(v)
	case ir.OpCall, ir.OpInvoke:
		return true
	case ir.OpLoad:
		return memory.IsPlain(f, v)
	case ir.OpExtractValue:
		op, _ := ev.checkedOperation(f.Arg(v, 0))
		return op != ir.OpNone
	default:
		return op.IsIntBinary()
	}
}

// tooEarly reports whether v lies in a loop that the schedule has not reached.
func (ev *Evolution) tooEarly(v ir.Value) bool {
	return ev.loops[ev.G.LoopOfValue(v)].state == unvisited
}

func (ev *Evolution) build(v ir.Value) expr.Expr {
	if !ev.interpreted(v) {
		return ev.hoist(v)
	}
	e := ev.translate(v, ev.Before(v))
	if e == expr.None || ev.X.Value(e) == v {
		return ev.hoist(v)
	}
	if ev.X.Size(e) > proof.MaxSize {
		ev.values[v].oversized = true
		return ev.standIn(v, e)
	}
	return e
}

// standIn returns v as a leaf, which keeps the range of the expression, if any, that it replaces.
func (ev *Evolution) standIn(v ir.Value, e expr.Expr) expr.Expr {
	if e == expr.None {
		return ev.X.Unknown(v)
	}
	return ev.facts.PublishLeaf(v, ev.RangeOf(e), ev.TrailingZeros(e))
}

// Operand returns operand i of v as v sees it.
func (ev *Evolution) Operand(v ir.Value, i int) expr.Expr {
	return ev.SeenFrom(ev.F.Arg(v, i), ev.G.BlockOf(v))
}

// translate returns v's expression, or None if there is nothing to say. Flags only add poison, so ignoring them is safe.
func (ev *Evolution) translate(v ir.Value, at proof.Point) expr.Expr {
	x, f := ev.X, ev.F
	switch op := f.Op(v); op {
	case ir.OpPhi:
		if phi := ev.HeaderPhi(v); phi != nil {
			return phi.Solved
		}
		return ev.mergePhi(v)
	case ir.OpTrunc:
		return x.Trunc(ev.Operand(v, 0), ev.Width(v))
	case ir.OpZExt, ir.OpSExt:
		return ev.extendOperand(v, ev.Width(v), op == ir.OpSExt, at, MaxValueDepth)
	case ir.OpPtrToInt:
		if address := x.PtrToInt(ev.Operand(v, 0)); address != expr.None {
			return x.Resize(address, ev.Width(v), false)
		}
		return expr.None
	case ir.OpBitCast:
		return ev.Operand(v, 0)
	case ir.OpGEP:
		var buffer [6]expr.Expr
		return x.Add(ev.offsets(append(buffer[:0], ev.Operand(v, 0)), v, at)...)
	case ir.OpICmp:
		return x.ICmp(f.Pred(v), ev.Operand(v, 0), ev.Operand(v, 1))
	case ir.OpSelect:
		return ev.choose(ev.Operand(v, 0), ev.Operand(v, 1), ev.Operand(v, 2))
	case ir.OpFreeze:
		if f.Op(f.Arg(v, 0)) == ir.OpConstInt || f.IsNoUndef(f.Arg(v, 0)) {
			return ev.Operand(v, 0)
		}
		return expr.None
	case ir.OpCall, ir.OpInvoke:
		return ev.call(v, at)
	case ir.OpLoad:
		return ev.readValue(v)
	case ir.OpExtractValue:
		return ev.checkedResult(v)
	default:
		return ev.binary(v, ev.Operand(v, 0), ev.Operand(v, 1), at)
	}
}

// offsets appends the parts of the byte offset of a getelementptr.
func (ev *Evolution) offsets(parts []expr.Expr, gep ir.Value, at proof.Point) []expr.Expr {
	x, bits := ev.X, ev.Width(gep)
	var buffer [4]ir.GEPTerm
	constant, terms := ev.F.DecomposeGEP(gep, buffer[:0])
	if !constant.IsZero() || len(terms) == 0 {
		parts = append(parts, x.Const(constant, bits))
	}
	for _, term := range terms {
		index := x.Int(1, bits)
		if term.Index != 0 {
			index = ev.ExtendValue(term.Index, bits, true, at, MaxValueDepth)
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
func (ev *Evolution) mergePhi(v ir.Value) expr.Expr {
	b := ev.G.BlockOf(v)
	type input struct {
		e    expr.Expr
		from ir.Block
	}
	var buffer [4]input
	inputs, same := buffer[:0], true
	for i, from := range ev.F.Targets(v) {
		if ev.G.Reachable(from) {
			inputs = append(inputs, input{ev.seenAcross(ev.F.Arg(v, i), flow.Edge{From: from, To: b}), from})
			same = same && inputs[len(inputs)-1].e == inputs[0].e
		}
	}
	if same {
		return inputs[0].e
	}
	cond, yes, no := ev.F.CondBr(ev.F.Last(ev.G.Idom(b)))
	if len(inputs) == 2 && cond != 0 && yes != no && ev.G.LoopOf(ev.G.Idom(b)) == ev.G.LoopOf(b) {
		for i, first := range inputs {
			second := inputs[1-i]
			if ev.arrivesVia(first.from, b, yes) && ev.arrivesVia(second.from, b, no) {
				if e := ev.minMaxIdiom(ev.SeenFrom(cond, b), first.e, second.e); e != expr.None {
					return e
				}
			}
		}
	}
	var joined apint.Range
	zeros, all := ev.Width(v), apint.Full(ev.Width(v))
	for i, in := range inputs {
		if zeros = min(zeros, ev.TrailingZeros(in.e)); i > 0 && joined == all {
			continue
		}
		ev.publishEdge(in.from, b)
		if r := ev.RangeAt(in.e, proof.OnEdge(in.from, b)); i == 0 {
			joined = r
		} else {
			joined = joined.Join(r)
		}
	}
	return ev.facts.PublishLeaf(v, joined, zeros)
}

// arrivesVia reports whether the edge from pred to b can be reached only by leaving b's dominator for side.
func (ev *Evolution) arrivesVia(pred, b, side ir.Block) bool {
	fork := ev.G.Idom(b)
	if pred == fork {
		return side == b
	}
	return ev.G.EdgeDominates(flow.Edge{From: fork, To: side}, pred)
}

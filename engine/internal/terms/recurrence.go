package terms

import (
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/scev"
)

// renameRecurrence restates the recurrence of an outer loop by the variable of that loop that makes it smallest.
func (n *namer) renameRecurrence(e expr.Expr) (best expr.Expr) {
	n.depth++
	defer func() { n.depth-- }()
	for _, h := range n.variables() {
		if best != expr.None && h.Changes {
			break
		}
		if !n.x.IsAffine(h.value, n.x.Loop(e)) || n.x.Kind(h.value) != expr.AddRec || n.x.Loop(h.value) != n.x.Loop(e) ||
			h.IsPointer() && !n.isAddress(e) {
			continue
		}
		if restated := n.rename(n.through(e, h)); restated != expr.None && (best == expr.None || n.x.Size(restated) < n.x.Size(best)) {
			best = restated
		}
	}
	if best == expr.None {
		best = n.renameWhole(e, e)
	}
	// Rust's compiler often loses a for's variable. The iteration number k1 is then better than nothing.
	if best == expr.None && n.Source.IsRust() && n.x.IsAffine(e, n.x.Loop(e)) {
		if start, step := n.rename(n.x.Start(e)), n.rename(n.x.Step(e)); start != expr.None && step != expr.None {
			return n.x.AddRec(n.x.Loop(e), start, step)
		}
	}
	return best
}

func (n *namer) isAddress(e expr.Expr) bool {
	return n.x.Any(e, func(part expr.Expr) bool { return n.x.Kind(part) == expr.PtrToInt })
}

// through returns the recurrence e in terms of a counter h = {start,+,step} of the same loop, or None.
func (n *namer) through(e expr.Expr, h holder) expr.Expr {
	x, bits, loop := n.x, n.x.Bits(e), n.x.Loop(e)
	counter, leaf := h.value, x.Resize(n.use(h), bits, h.Signed)
	if x.Bits(counter) < bits {
		counter = n.scev.Extend(counter, bits, h.Signed, n.scope.At)
	} else {
		counter = x.Resize(counter, bits, false)
	}
	if x.Kind(counter) == expr.AddRec && x.Kind(e) == expr.AddRec && len(x.Args(e)) == 3 {
		// If e's step grows m times as fast as that of the counter's square, e - m*counter^2 is linear.
		square := x.Mul(counter, counter)
		if x.Kind(square) != expr.AddRec || len(x.Args(square)) != 3 {
			return expr.None
		}
		if m := n.multiple(x.Arg(e, 2), x.Arg(square, 2)); m != expr.None {
			if rest := x.Sub(e, x.Mul(m, square)); x.IsAffine(rest, loop) || x.Invariant(rest, loop) {
				return x.Add(rest, x.Mul(m, leaf, leaf))
			}
		}
	}
	if x.Kind(counter) == expr.AddRec && x.IsAffine(e, loop) {
		// If e's step is m times the counter's, e - m*counter is the same in every iteration.
		if m := n.multiple(x.Step(e), x.Step(counter)); m != expr.None {
			return x.Add(x.Start(e), x.Mul(m, x.Sub(leaf, x.Start(counter))))
		}
	}
	// A counter that never wraps has moved less than 2^bits, so its distance from its start tells the iteration.
	step, constant := x.Constant(x.Step(h.value))
	if !constant || n.scev.NoWrap(h.value)&(scev.NUW|scev.NSW) == 0 || !x.IsAffine(e, loop) {
		return expr.None
	}
	distance := x.Sub(h.leaf, x.Start(h.value))
	if step.Sign() < 0 {
		if distance = x.Neg(distance); !n.scev.NoWrap(h.value).Has(scev.NSW) {
			return expr.None
		}
	}
	iteration := x.UDiv(distance, x.Const(step.Abs(), x.Bits(distance)))
	return x.Add(x.Start(e), x.Mul(x.Step(e), x.Resize(iteration, bits, false)))
}

// multiple returns m such that e is m*unit, or None.
func (n *namer) multiple(e, unit expr.Expr) expr.Expr {
	x := n.x
	if x.Is(unit, 1) || x.Is(unit, -1) {
		return x.Mul(e, unit)
	}
	have, rest := x.SplitFactor(e)
	want, unitRest := x.SplitFactor(unit)
	if c, ok := x.Constant(e); ok {
		have, rest = c, x.Int(1, x.Bits(e))
	}
	if c, ok := x.Constant(unit); ok {
		want, unitRest = c, rest
	}
	if quotient, remainder := have.QuoRem(want); remainder.IsZero() && rest == unitRest {
		if x.Kind(unit) == expr.Constant {
			return x.Scale(rest, quotient)
		}
		return x.Const(quotient, x.Bits(e))
	}
	return expr.None
}

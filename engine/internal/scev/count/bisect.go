package count

import (
	"cmp"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/evolution"
	"scevscript/engine/internal/scev/proof"
)

const halving argument = "the gap between the two sides at least halves in every iteration"

// bisection finds out whether the gap between the two sides of a test at least halves in every iteration. Like offsetFrom it
// follows instructions, and holds unless the tested values are poison.
type bisection struct {
	cn      *counter
	phis    [2]ir.Value // the low and the high end; a constant end has none
	signed  bool
	ordered bool // low <= high in every iteration that goes round
	natural bool // and 0 <= low, which is assumed here and checked for the next iteration
	fuel    int
}

// doubled is twice a value, as a combination of the two ends plus a constant within an interval.
type doubled struct {
	of    [2]int64
	extra apint.Interval
}

func (d doubled) plus(other doubled, sign int64) doubled {
	return doubled{[2]int64{d.of[0] + sign*other.of[0], d.of[1] + sign*other.of[1]}, d.extra.Add(other.extra.Scale(apint.New(sign)))}
}

func (cn *counter) boundHalving(t test) limit {
	return limit{bound: cn.halvingBound(t), boundRule: halving}
}

// halvingBound bounds a binary search. With g the number of steps by which the test passes, 2g' <= g in every iteration, so
// the test fails within as many iterations as g has bits.
func (cn *counter) halvingBound(t test) expr.Expr {
	if t.Pred == ir.NE && cn.X.Is(t.Right, 0) {
		t.Pred = ir.UGT
	}
	if t.Pred.IsGreater() {
		t = t.swapped()
	}
	if bits := cn.X.Bits(t.Left); t.Pred.IsEquality() || t.values[0] == 0 || t.values[1] == 0 || cn.Width(t.values[0]) != bits || cn.Width(t.values[1]) != bits {
		return expr.None
	}
	b := bisection{cn: cn, signed: t.Pred.IsSigned(), fuel: evolution.OffsetFuel}
	var next [2]ir.Value
	var starts [2]apint.Interval
	var ahead [2]bool
	for side, e := range [2]expr.Expr{t.Left, t.Right} {
		if cn.X.Kind(e) == expr.Constant && cn.F.Op(t.values[side]) == ir.OpConstInt {
			next[side], starts[side] = t.values[side], cn.RangeOf(e).View(b.signed)
			continue
		}
		phi, isNext := cn.TestedPhi(e, t.loop)
		if phi == nil || phi.Next == 0 || t.values[side] != phi.ItselfOrNext(isNext) {
			return expr.None
		}
		b.phis[side], next[side], ahead[side] = phi.Value, phi.Next, isNext
		starts[side] = cn.RangeAt(phi.First, cn.Entry(t.loop)).View(b.signed)
	}
	slack := apint.New(int64(boolIndex(!t.Pred.IsStrict())))
	if b.phis[0] != 0 && b.phis[1] != 0 && (ahead[0] != ahead[1] || b.phis[0] == b.phis[1]) || b.phis == [2]ir.Value{} {
		return expr.None
	}
	b.ordered = !ahead[0] && !ahead[1] || cn.Holds(proof.Compare(t.Pred.OrEqual(), cn.Of(cmp.Or(b.phis[0], next[0])), cn.Of(cmp.Or(b.phis[1], next[1]))), proof.AtEnd(t.block))
	if b.natural = b.ordered && starts[0].Lo.Sign() >= 0; !b.halves(next, starts, slack) {
		if b.natural, b.fuel = false, evolution.OffsetFuel; !b.halves(next, starts, slack) {
			return expr.None
		}
	}
	length := apint.Max(starts[1].Hi.Sub(starts[0].Lo).Add(slack), apint.Int{}).BitLen()
	if ahead[0] || ahead[1] {
		length = max(0, length-1)
	}
	return cn.X.Int(int64(length), max(cn.X.Bits(t.Left), apint.New(int64(length)).BitLen()))
}

// halves checks each way in which the two ends can be updated together.
func (b *bisection) halves(next [2]ir.Value, starts [2]apint.Interval, slack apint.Int) bool {
	if b.fuel--; b.fuel < 0 {
		return false
	}
	if cases := b.cases(next); cases != nil {
		for _, one := range cases {
			if !b.halves(one, starts, slack) {
				return false
			}
		}
		return true
	}
	low, ok := b.double(next[0])
	high, also := b.double(next[1])
	if b.natural && !b.nonNegative(low) {
		return false
	}
	// 2g' - g must not be positive, where g = high - low + slack.
	excess := high.plus(low, -1)
	excess.extra = excess.extra.Add(apint.Point(slack))
	for side, sign := range [2]int64{1, -1} {
		if b.phis[side] != 0 {
			excess.of[side] += sign
		} else {
			excess.extra = excess.extra.Add(starts[side].Scale(apint.New(sign)))
		}
	}
	return ok && also && excess.of == [2]int64{} && excess.extra.Hi.Sign() <= 0
}

// cases splits on the later of the two values if it is a choice. Choices in one block, or on one condition, go together.
func (b *bisection) cases(next [2]ir.Value) (cases [][2]ir.Value) {
	f, g := b.cn.F, b.cn.G
	isChoice := func(v ir.Value) bool {
		return f.Op(v) == ir.OpSelect || f.Op(v) == ir.OpPhi && !g.IsHeader(g.BlockOf(v)) && !g.OnCycle(g.BlockOf(v))
	}
	side := boolIndex(!isChoice(next[0]) || isChoice(next[1]) && g.Position(next[1]) > g.Position(next[0]))
	chosen, other := next[side], next[1-side]
	if !isChoice(chosen) || g.LoopOfValue(chosen) != g.LoopOfValue(max(b.phis[0], b.phis[1])) {
		return nil
	}
	for i, input := range f.Args(chosen) {
		one := next
		switch one[side] = input; {
		case f.Op(chosen) == ir.OpSelect && i == 0:
			continue
		case f.Op(chosen) != f.Op(other):
		case f.Op(other) == ir.OpSelect && f.Arg(other, 0) == f.Arg(chosen, 0):
			one[1-side] = f.Arg(other, i)
		case f.Op(other) == ir.OpPhi && g.BlockOf(other) == g.BlockOf(chosen):
			one[1-side] = f.Incoming(other, f.Targets(chosen)[i])
		}
		cases = append(cases, one)
	}
	return cases
}

func (b *bisection) double(v ir.Value) (d doubled, ok bool) {
	cn, f := b.cn, b.cn.F
	if c, constant := f.Int(v); constant {
		return doubled{extra: apint.Point(c.Wrap(cn.Width(v), b.signed).Shl(1))}, true
	}
	if v == b.phis[0] || v == b.phis[1] {
		d.of[boolIndex(v == b.phis[1])] = 2
		return d, true
	}
	op := f.Op(v)
	if b.fuel--; b.fuel < 0 || !op.IsIntBinary() || cn.G.LoopOfValue(v) != cn.G.LoopOfValue(max(b.phis[0], b.phis[1])) {
		return d, false
	}
	if d, ok = b.double(f.Arg(v, 0)); !ok {
		return d, false
	}
	switch c, constant := f.Int64(f.Arg(v, 1)); {
	case op == ir.OpXor && constant && c == -1:
		return doubled{extra: apint.Point(apint.New(-1).Wrap(cn.Width(v), b.signed).Shl(1))}.plus(d, -1), true
	case op == ir.OpAdd || op == ir.OpSub:
		amount, exact := cn.ExactAmount(v, 1, b.signed)
		if constant {
			return d.plus(doubled{extra: amount.Scale(apint.New(2))}, 1), exact
		}
		other, ok := b.double(f.Arg(v, 1))
		exact = exact && (b.signed || f.Flags(v).Has(ir.NUW) || cn.Fits(op, cn.Operand(v, 0), cn.Operand(v, 1), false, cn.Before(v)))
		return d.plus(other, 1-2*int64(boolIndex(op == ir.OpSub))), ok && exact
	case (op == ir.OpLShr || op == ir.OpAShr) && c == 1, (op == ir.OpUDiv || op == ir.OpSDiv) && c == 2:
		return b.halve(v, d)
	}
	return d, false
}

// halve accounts for rounding: down, except that a signed division may round a negative number up.
func (b *bisection) halve(v ir.Value, whole doubled) (doubled, bool) {
	cn, op := b.cn, b.cn.F.Op(v)
	halved := cn.Operand(v, 0)
	// Under the unsigned reading no number is negative, which says nothing about the sign bit that ashr and sdiv see.
	nonNegative := b.signed && b.nonNegative(whole) || cn.Holds(proof.Compare(ir.SGE, halved, cn.X.Int(0, cn.Width(v))), cn.Before(v))
	rounding := apint.Interval{Lo: apint.New(-1), Hi: apint.New(int64(boolIndex(op == ir.OpSDiv && !nonNegative)))}
	half := doubled{[2]int64{whole.of[0] / 2, whole.of[1] / 2}, apint.Interval{Lo: whole.extra.Lo.Shr(1), Hi: whole.extra.Hi.Plus(1).Shr(1)}.Add(rounding)}
	return half, whole.of[0]%2 == 0 && whole.of[1]%2 == 0 && (nonNegative || b.signed == (op == ir.OpAShr || op == ir.OpSDiv))
}

// nonNegative reports whether the order of the two ends keeps a value, which is an integer, from being negative.
func (b *bisection) nonNegative(d doubled) bool {
	weight := d.of[0] + d.of[1]
	return b.ordered && d.of[1] >= 0 && d.extra.Lo.Plus(1).Sign() >= 0 && (weight == 0 && (b.phis[0] != 0 || d.of[1] == 0) || weight >= 0 && b.natural)
}

package cost

import (
	"math/bits"
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/poly"
)

// trees returns the ways to bound a tree in which each call makes at most width others.
func (b *body) trees(calls []ir.Value, width int) (trees []tree) {
	margins := b.nest.Guards(b.placeOf(calls[0])).Margins()
	for _, margin := range margins[:min(len(margins), maxMeasures)] {
		if t, ok := b.ranked(margin.WithoutConstant(), calls, width); ok {
			trees = append(trees, t)
		}
	}
	for _, guard := range b.nest.Guards(b.placeOf(calls[0])) {
		for _, gap := range []poly.Poly{guard.Poly(), guard.Poly().Neg()} {
			if len(trees) == 0 && b.closes(gap, calls) {
				trees = append(trees, countdown(poly.Facts{}.Wrap(gap, widthOf(gap), false), width))
			}
		}
	}
	if divisor, ok := b.euclid(calls); ok && width == 1 {
		trees = append(trees, tree{calls: poly.SizeOf(poly.BitLength(divisor)).Times(poly.Units(2)).Plus(poly.Units(1))})
	}
	if length, ok := b.scanned(calls); ok && len(trees) == 0 {
		trees = append(trees, countdown(length, width))
	}
	if nodes, ok := b.descended(calls, width); ok {
		trees = append(trees, tree{calls: nodes.Times(poly.Units(int64(width))).Plus(poly.Units(1))})
	}
	return trees
}

// ranked bounds the tree by a size that the guards of all calls keep above some constant. Less that constant,
// it is a measure m that is at least 1 wherever a call is made, and at most m - 1 in the callee:
//
//	each callee gets     depth      calls                       sum of the measures
//	at most m - 1        m          width^(m + 1)               m for each call
//	at most m/2          bits(m)    width^(bits(m) + 1)         2*m, if width is 1
//	and together m                  1 + width*2*m               m for each level
//
// By induction, fewer than 2*m calls of the last kind make any, and at most m if their callees get m - 1 together.
func (b *body) ranked(size poly.Poly, calls []ir.Value, width int) (t tree, ok bool) {
	if !b.nest.OfInputs(size) {
		return t, false
	}
	var least apint.Int
	for i, call := range calls {
		most, ok := b.nest.Excess(size.Neg(), b.placeOf(call))
		if !ok {
			return t, false
		} else if i == 0 || most.Neg().Less(least) {
			least = most.Neg()
		}
	}
	m := size.Sub(poly.Const(least)).Plus(1)
	if !b.always(calls, m, func(next poly.Poly) poly.Poly { return next.Sub(m).Plus(1) }) {
		return t, false
	}
	t = tree{measure: m, hasMeasure: true}
	first, depth, one := poly.SizeOf(m), poly.SizeOf(m), poly.Units(1)
	halves := b.always(calls, m, func(next poly.Poly) poly.Poly { return next.Add(next).Sub(m) })
	if halves {
		depth = poly.SizeOf(poly.BitLength(poly.Positive(m)))
	}
	gain, shared := b.shared(m, calls, width)
	switch {
	case width == 1 && halves:
		t.calls, t.total = depth.Plus(one), first.Plus(first)
	case width == 1:
		return countdown(m, width), true
	case shared && gain.Sign() < 0:
		t.calls, t.total = first.Times(poly.Units(int64(width))).Plus(one), first.Times(depth)
	case shared:
		t.calls, t.total = first.Times(poly.Units(2*int64(width))).Plus(one), first.Times(depth)
	case halves: // width^bits(m) <= (2*m)^ceil(log2(width))
		t.calls = poly.Units(2)
		for range bits.Len(uint(width - 1)) {
			t.calls = t.calls.Times(first.Plus(first))
		}
		t.calls = t.calls.Plus(one)
		t.total = first.Times(t.calls)
	default:
		return countdown(m, width), true
	}
	return t, true
}

// countdown bounds a tree in which only a call with a measure of at least 1 makes others, and gives them less.
func countdown(m poly.Poly, width int) tree {
	t, first := tree{measure: m, hasMeasure: true}, poly.SizeOf(m)
	if width == 1 {
		t.calls, t.total = first.Plus(poly.Units(1)), first.Times(first)
	} else {
		t.calls = poly.SizeOf(poly.Power(width, poly.Positive(m))).Times(poly.Units(2))
		t.total = first.Times(t.calls)
	}
	return t
}

// closes reports whether the calls count a gap between inputs of one width down to 0, as after if (n == 0) return.
// Each takes a small c from it, modulo 2^width, where it is none of 0 to c - 1. So read as unsigned, it falls without wrapping.
func (b *body) closes(gap poly.Poly, calls []ir.Value) bool {
	return gap.Degree() > 0 && b.nest.OfInputs(gap) && !slices.ContainsFunc(calls, func(call ir.Value) bool {
		next, ok := b.next(gap, call)
		return !ok || !b.countsDown(gap, next, call)
	})
}

// widthOf returns that of the inputs in a gap.
func widthOf(gap poly.Poly) int { return termOf(gap.AppendVariables(nil)[0]).bits }

// countsDown is closes for one call, which makes next of the gap.
func (b *body) countsDown(gap, next poly.Poly, call ir.Value) bool {
	const maxFall = 4
	width := widthOf(gap)
	if width <= 2 {
		return false
	}
	fall, _ := gap.Sub(next).Unwrap(width, nil)
	c, constant := fall.Constant()
	if c = c.Wrap(width, false); !constant || c.IsZero() || apint.New(maxFall).Less(c) {
		return false
	}
	facts, turn := b.nest.Guards(b.placeOf(call)), apint.Pow2(width)
	for i := (apint.Int{}); i.Less(c); i = i.Plus(1) {
		if !facts.Implies(poly.Differ(gap, poly.Const(i))) {
			return false
		}
	}
	return facts.ImpliesAll(poly.Within(gap, apint.Interval{Lo: c.Sub(turn), Hi: turn.Plus(-1)}))
}

// euclid returns |b|, if the only recursive call makes (b, a % b) of two parameters (a, b).
// That is defined only if b is not 0, and every second call has at most half of |b|.
func (b *body) euclid(calls []ir.Value) (poly.Poly, bool) {
	f, params := b.f, b.f.Params()
	for j, rest := range f.CallArgs(calls[0]) {
		if op := f.Op(rest); len(calls) > 1 || j >= len(params) || op != ir.OpURem && op != ir.OpSRem || f.Arg(rest, 1) != params[j] {
			continue
		}
		if i := slices.Index(params, f.Arg(rest, 0)); i >= 0 && i != j && b.operand(calls[0], i) == params[j] {
			divisor, ok := b.nest.Lift(params[j], f.Op(rest) == ir.OpSRem, f.First(f.Entry()))
			return poly.Facts{}.Max(divisor, divisor.Neg()), ok
		}
	}
	return poly.Poly{}, false
}

// scanned returns strlen(s), if each call passes s + 1 for a parameter s, and is made where the string is as it was on entry
// and does not begin with its terminator. The callee's is then one shorter.
func (b *body) scanned(calls []ir.Value) (poly.Poly, bool) {
	f, x := b.f, b.scev.X
	for i, param := range f.Params() {
		if !f.Type(param).IsPointer() {
			continue
		}
		text, start := b.scev.M.Beside(param, 0, -1, memory.Location{}), b.scev.Of(param)
		shortens := func(call ir.Value) bool {
			arg := b.operand(call, i)
			if arg == 0 || b.scev.Of(arg) != x.Plus(start, 1) || !b.scev.M.Unchanged(text, 0, call) {
				return false
			}
			for use := range f.Uses(param) {
				if first := use.User; f.Op(first) == ir.OpLoad && f.Type(first) == ir.I8 && memory.IsPlain(f, first) &&
					b.scev.G.DefDominates(first, call) && b.scev.Shows(ir.NE, b.scev.Of(first), x.Int(0, 8), call) {
					return true
				}
			}
			return false
		}
		if !slices.ContainsFunc(calls, func(call ir.Value) bool { return !shortens(call) }) {
			length := term{kind: strlen, typ: ir.Int(x.Bits(start)), bits: x.Bits(start)}
			return b.read(length, path{base: termOf(b.parameter(param, false))}).Poly(), true
		}
	}
	return poly.Poly{}, false
}

// descending bounds the tree of a single call in a loop, if iteration k gives it a measure from 0 to m - 1 - k:
//
//	for (i = first; i < n; i++) subsets(i + 1, n);
//
// The calls for m are then at most 1 and those for 0, 1, ... m - 1, which by induction makes 2^m.
func (b *body) descending(calls []ir.Value) (trees []tree) {
	l := b.scev.G.LoopOfValue(calls[0])
	if len(calls) > 1 || b.scev.G.Depth(l) != 1 {
		return nil
	}
	k, facts := b.nest.Iteration(l)
	guards := b.nest.Guards(b.placeOf(calls[0]))
	facts, _ = facts.With(guards...).Simplify()
	margins := guards.Margins()
	for _, margin := range margins[:min(len(margins), maxMeasures)] {
		first := poly.Facts{}.Settle(margin.Substitute(k, poly.Poly{}))
		for _, m := range []poly.Poly{first.Plus(1), first.WithoutConstant()} {
			if m.Degree() == 0 || !b.nest.OfInputs(m) {
				continue
			}
			next, ok := b.next(m, calls[0])
			if next = facts.Settle(next); ok && facts.NonNegative(next) && facts.Implies(poly.Below(next.Add(k.Poly()), m)) {
				return []tree{countdown(m, 2)}
			}
		}
	}
	return nil
}

// shared reports whether the callees' measures together exceed m by at most gain <= 0. Each call must come after the
// one before and outside all loops. With two, a negative measure only leaves the other, which is below m.
func (b *body) shared(m poly.Poly, calls []ir.Value, width int) (gain apint.Int, ok bool) {
	g, sum := b.scev.G, m.Neg()
	for i, call := range calls {
		next, ok := b.next(m, call)
		if !ok || g.Depth(g.LoopOfValue(call)) > 0 || i > 0 && !g.DefDominates(calls[i-1], call) {
			return gain, false
		}
		if len(calls) > 2 && !b.always(calls[i:i+1], m, poly.Poly.Neg) {
			return gain, false
		}
		if sum = sum.Add(next); i > 0 {
			most, ok := b.nest.Excess(sum, b.placeOf(call))
			if !ok || most.Sign() > 0 {
				return gain, false
			} else if i == 1 || gain.Less(most) {
				gain = most
			}
		}
	}
	return gain, width > 1 && len(calls) > 1
}

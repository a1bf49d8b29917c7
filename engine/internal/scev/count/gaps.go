package count

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/evolution"
	"scevscript/engine/internal/scev/paths"
)

const (
	maxGaps   = 6  // tests of one loop that are ranked
	maxTraced = 48 // instructions followed back from a value, to guess a measure
)

// A gap is the measure by which a test passes: its high side less its low side, which are its two terms in that order. A
// sum of gaps is a gap too.
type gap struct {
	paths.Measure
	test    *limit
	origins []origin // for each term

	examined bool
	fall     apint.Int // what every iteration takes from it at least, or 0
}

// An origin is what a term is when the loop is entered.
type origin struct {
	first  expr.Expr // an integer, or None if there is nothing to say
	signed bool
	phi    ir.Value // if set, first is the start of this phi, and the term has moved on from there
}

func (g *gap) anchored() bool {
	return !slices.ContainsFunc(g.origins, func(o origin) bool { return o.first == expr.None })
}

// findGaps lists the gaps that are worth a proof: something in them moves by steps of the loop's own.
func (rk *ranker) findGaps() {
	f := rk.F
	for _, t := range rk.live {
		low, high, pred := t.operands[0], t.operands[1], t.test.Pred
		if t.sure() || t.boundRule == remainders || t.test.Left == expr.None || low == 0 || high == 0 || pred == ir.EQ || len(rk.gaps) >= maxGaps || !paths.Readable(rk.Evolution, low) ||
			!rk.B.EveryIteration(rk.G.Exits(rk.loop)[t.exit].From, rk.loop) || !rk.moves(low) && !rk.moves(high) {
			continue
		}
		if pred.IsGreater() {
			low, high = high, low
		}
		switch {
		case pred != ir.NE:
			rk.gaps = append(rk.gaps, rk.newGap(t, low, high, pred.IsSigned(), pred.IsStrict(), false))
		case f.Op(low) == ir.OpAnd && rk.X.Is(t.test.Right, 0):
			for _, operand := range f.Args(low) { // neither of them is zero
				if rk.moves(operand) {
					rk.gaps = append(rk.gaps, rk.newGap(t, high, operand, false, true, false))
				}
			}
		default:
			// Whichever way the sides approach each other, their difference modulo 2^bits falls.
			signed := paths.IsSigned(rk.Evolution, low)
			rk.gaps = append(rk.gaps, rk.newGap(t, high, low, signed, true, true), rk.newGap(t, low, high, signed, true, true))
		}
	}
}

func (rk *ranker) newGap(t *limit, low, high ir.Value, signed, strict, modular bool) *gap {
	terms := []paths.Term{{Value: high, Signed: signed, Factor: 1}, {Value: low, Signed: signed, Factor: -1}}
	return &gap{
		Measure: paths.Measure{Terms: terms, Constant: apint.New(-int64(boolIndex(strict))), Modular: modular},
		test:    t, origins: []origin{rk.originOf(terms[0]), rk.originOf(terms[1])},
	}
}

// trace visits v and what it is computed from by steps that package paths can follow, up to the loop's own phis, until
// found says so.
func (rk *ranker) trace(v ir.Value, found func(ir.Value) bool) bool {
	f, g := rk.F, rk.G
	var buffer [maxTraced]ir.Value
	seen := append(buffer[:0], v)
	for i := 0; i < len(seen); i++ {
		if v = seen[i]; found(v) {
			return true
		}
		operands := f.Args(v)
		switch op := f.Op(v); {
		case !g.InLoop(rk.loop, g.BlockOf(v)) || rk.isOwnPhi(v):
			continue
		case op == ir.OpSelect:
			operands = operands[1:]
		case op == ir.OpCall && f.Intrinsic(v) != ir.NotIntrinsic:
			operands = f.CallArgs(v)
		case op != ir.OpPhi && op != ir.OpGEP && op != ir.OpPtrToInt && op != ir.OpBitCast && op != ir.OpTrunc && op != ir.OpZExt &&
			op != ir.OpSExt && !op.IsIntBinary():
			continue
		}
		for _, operand := range operands[:min(len(operands), maxTraced)] {
			if len(seen) < maxTraced && !slices.Contains(seen, operand) {
				seen = append(seen, operand)
			}
		}
	}
	return false
}

func (rk *ranker) isOwnPhi(v ir.Value) bool {
	return rk.F.Op(v) == ir.OpPhi && rk.G.BlockOf(v) == rk.G.Header(rk.loop)
}

// moves reports whether v is computed from a phi that is computed from the loop's phis, and not simply loaded afresh.
func (rk *ranker) moves(v ir.Value) bool {
	return rk.trace(v, func(phi ir.Value) bool {
		return rk.isOwnPhi(phi) && slices.ContainsFunc(rk.B.BackedgeInputs(phi, rk.loop), func(next ir.Value) bool { return rk.trace(next, rk.isOwnPhi) })
	})
}

// originOf finds the origin of a value that every iteration tests, and that therefore equals its expression.
func (rk *ranker) originOf(t paths.Term) origin {
	x, l := rk.X, rk.loop
	first := rk.Transform(rk.SeenFrom(t.Value, rk.B.Tail(l)), rk.Entry(l), func(part expr.Expr) (expr.Expr, bool) {
		if phi := rk.HeaderPhi(x.Value(part)); phi != nil && rk.isOwnPhi(phi.Value) && phi.First != expr.None {
			return phi.First, true
		}
		if x.Kind(part) == expr.AddRec && x.Loop(part) == l {
			return x.Start(part), true
		}
		return part, false
	})
	if first != expr.None && x.DefinedBefore(first, l) {
		return origin{first: x.PtrToInt(first), signed: t.Signed}
	}
	// A test at the bottom sees a phi after its first step, which may be any of several.
	var behind *evolution.Phi
	rk.trace(t.Value, func(v ir.Value) bool {
		for i := range rk.HeaderPhis(l)[:min(len(rk.HeaderPhis(l)), maxTraced)] {
			if phi := &rk.HeaderPhis(l)[i]; phi.Value == v || phi.Next == v {
				behind = phi
			}
		}
		return behind != nil
	})
	if behind == nil || behind.First == expr.None || !paths.Readable(rk.Evolution, behind.Value) {
		return origin{}
	}
	signed := t.Signed && rk.F.Type(behind.Value).IsInt() && rk.F.Op(t.Value) != ir.OpZExt
	if _, carriesPoison := rk.OffsetFrom(t.Value, behind.Value, signed); !carriesPoison && rk.MayBePoison(behind.First, l) {
		return origin{}
	}
	return origin{first: x.PtrToInt(behind.First), signed: signed, phi: behind.Value}
}

// atOrigins returns a gap's measure with each term that has moved on replaced by its phi.
func (g *gap) atOrigins() (m paths.Measure, moved bool) {
	m = g.Measure
	m.Terms = slices.Clone(m.Terms)
	for i, o := range g.origins {
		if o.phi != 0 {
			m.Terms[i].Value, m.Terms[i].Signed, moved = o.phi, o.signed, true
		}
	}
	return m, moved
}

// inFirst asks about the first iteration, if that takes a backedge.
func (rk *ranker) inFirst(ask func() bool) (ok bool) {
	rk.run.Suppose(func() {
		rk.run.Enters()
		ok = rk.whileRound(1, ask)
	})
	return ok
}

// room returns an unsigned number that is above a gap's first value, if the first iteration takes a backedge, or None. It
// reports whether it is above by a further step, which then has been taken before the test.
func (rk *ranker) room(g *gap, step apint.Int) (room expr.Expr, ahead bool) {
	start, moved := g.atOrigins()
	lead := apint.Int{}
	if moved && !rk.inFirst(func() (ok bool) {
		lead, ok = rk.run.Least(rk.run.At(start, 0).Minus(rk.run.At(g.Measure, 0)), apint.Pow2(16).Neg(), step)
		return ok
	}) {
		return expr.None, false
	}
	start.Constant = start.Constant.Sub(apint.Min(lead, apint.Int{}))
	return rk.above(start, g.origins), moved && lead.Eq(step)
}

package count

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// maxCaps is how many values are tried in the place of one side of a test.
const maxCaps = 3

// boundCapped handles a test against something that changes freely, but that a clamp or another test keeps within a value
// that does not:
//
//	for (i = 0; i < (len[i] < n ? len[i] : n); i++)
//	while (p < stop) { ...; stop = next(); if (stop > end) break; }
//
// It puts that value in the side's place, proves how far the other side can be beyond it while the loop goes round, and
// goes on as boundFalling does, with the same proofs against wrapping.
func (rk *ranker) boundCapped() {
	for _, g := range rk.gaps {
		for side, free := range g.Terms {
			if g.Modular || g.test.descents != nil || g.origins[1-side].first == expr.None || !rk.moves(g.Terms[1-side].Value) {
				continue
			}
			for _, limit := range rk.caps(free.Value, g.test) {
				capped := &gap{Measure: g.Measure, test: g.test, origins: slices.Clone(g.origins)}
				capped.Terms = slices.Clone(g.Terms)
				capped.Terms[side].Value = limit
				capped.origins[side] = rk.originOf(capped.Terms[side])
				if capped.anchored() && rk.levels(capped) && rk.add(rk.byFalling(capped)) {
					return
				}
			}
		}
	}
}

// caps returns the values that do not change, of a side's type, that it is computed from or compared with elsewhere.
func (rk *ranker) caps(side ir.Value, own *limit) (caps []ir.Value) {
	l, tail := rk.loop, rk.B.Tail(rk.loop)
	if rk.X.DefinedBefore(rk.SeenFrom(side, tail), l) {
		return nil
	}
	consider := func(v ir.Value) bool {
		if rk.F.Type(v) == rk.F.Type(side) && !rk.F.IsConst(v) && !slices.Contains(caps, v) && rk.G.LoopOfValue(v) <= l {
			if e := rk.SeenFrom(v, tail); rk.X.DefinedBefore(e, l) && !rk.MayBePoison(e, l) {
				caps = append(caps, v)
			}
		}
		return len(caps) == maxCaps
	}
	for _, t := range rk.live {
		for i, operand := range t.operands {
			if t != own && operand != 0 && t.operands[1-i] != 0 && rk.trace(side, func(v ir.Value) bool { return v == operand }) && consider(t.operands[1-i]) {
				return caps
			}
		}
	}
	if op := rk.F.Op(side); op == ir.OpSelect || op == ir.OpCall || op == ir.OpPhi || op == ir.OpURem || op == ir.OpAnd {
		rk.trace(side, consider)
	}
	return caps
}

// levels sets a gap's constant so that its least value is zero, and reports whether there is one.
func (rk *ranker) levels(g *gap) bool {
	return rk.whileRound(1, func() bool {
		least, ok := rk.run.Least(rk.run.At(g.Measure, 0), apint.New(-maxRounding), apint.New(1))
		g.Constant = g.Constant.Sub(least)
		return ok
	})
}

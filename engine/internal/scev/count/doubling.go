package count

import (
	"scevscript/engine/internal/apint"
)

const doubling argument = "the low side grows by a factor on every path, which uses up"

// boundDoubling handles a test whose low side x grows by a factor, as on the way down a heap or for a growing buffer:
//
//	while (2*i + 1 < n) { i = 2*i + 1 + (...); }
//
// It needs q*x' >= p*x + e on every path, x + e >= 1, and a high side that does not rise. Then j steps cover at least
// (p/q)^j - 1 of the gap m, so there are at most q*bits(m0 + 1) backedges. All three are proved of exact integers, so
// they fail for a product that may wrap.
func (rk *ranker) boundDoubling() { rk.eachGap(rk.byDoubling) }

func (rk *ranker) byDoubling(g *gap) limit {
	if g.Modular || !rk.scales(g.Terms[1].Value) || !rk.falls(g) {
		return limit{}
	}
	r, high, low := rk.run, g.Terms[0], g.Terms[1]
	var best ratio
	for _, by := range ratios() {
		if !rk.whileRound(2, func() bool {
			now, next := r.Value(low.Value, 0, low.Signed), r.Value(low.Value, 1, low.Signed)
			extra, ok := r.Least(next.Times(by.q).Minus(now.Times(by.p)), apint.New(-maxRounding), apint.New(maxRounding))
			return ok && r.Holds(now.Shifted(extra).Offset(-1)) &&
				r.Holds(r.Value(high.Value, 0, high.Signed).Minus(r.Value(high.Value, 1, high.Signed)))
		}) {
			break
		}
		best = by
	}
	if best.q == 0 {
		return limit{}
	}
	return limit{bound: rk.logarithm(g, best, apint.Int{}, false), boundRule: doubling, descents: rk.descent(g.Measure, 1, 1, g.fall.Neg())}
}

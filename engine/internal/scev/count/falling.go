package count

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
)

const falling argument = "every path lowers"

// boundFalling handles a test whose gap m shrinks on every path, by steps that may differ and may depend on branches:
//
//	while (lo < hi) { if (...) lo++; else hi--; }
//	while (done < n) { done += min(n - done, 512); }
//
// It needs m >= 0 in each iteration that goes round, and m' <= m - d for two such in a row; the last, shorter step of a
// tile is followed by none. Then there are at most ceil((m0 + 1) / d) backedges. Both facts are proved of exact integers,
// so they fail wherever a step may wrap.
func (rk *ranker) boundFalling() { rk.eachGap(rk.byFalling) }

func (rk *ranker) byFalling(g *gap) limit {
	if !rk.falls(g) {
		return limit{}
	}
	room, ahead := rk.room(g, g.fall)
	if room == expr.None {
		return limit{}
	}
	at, step := rk.Entry(rk.loop), apint.Min(g.fall, apint.MaxUnsigned(rk.X.Bits(room)))
	steps := rk.CeilDivide(room, rk.X.Const(step, rk.X.Bits(room)), at)
	return limit{bound: rk.skipFirst(steps, ahead, at), boundRule: falling, descents: rk.descent(g.Measure, 1, 1, g.fall.Neg())}
}

// falls reports whether a gap is never negative and always falls, and finds by how much.
func (rk *ranker) falls(g *gap) bool {
	if !g.examined {
		g.examined = true
		r, widest := rk.run, apint.Pow2(rk.Width(g.Terms[0].Value))
		rk.withInvariants(func() bool {
			return rk.whileRound(2, func() bool {
				fall, ok := r.Least(r.At(g.Measure, 0).Minus(r.At(g.Measure, 1)), apint.New(1), widest)
				if ok {
					g.fall = fall
				}
				return ok
			})
		})
		if !g.fall.IsZero() && !rk.whileRound(1, func() bool { return r.Holds(r.At(g.Measure, 0)) }) {
			g.fall = apint.Int{}
		}
	}
	return !g.fall.IsZero()
}

package count

import "slices"

// boundMerging handles several tests of which each path brings only some nearer to failing, as in a merge:
//
//	while (i < n && j < m) { if (...) i++; else j++; }
//
// The sum of their gaps is a gap, and is bounded as boundFalling does it, with the same proofs against wrapping. It tries
// each pair and then all of them.
func (rk *ranker) boundMerging() {
	parts := slices.DeleteFunc(slices.Clone(rk.gaps), func(g *gap) bool { return g.test.descents != nil || !g.anchored() })
	parts = rk.ordered(parts)
	for i, first := range parts {
		for _, second := range parts[i+1:] {
			if first.test != second.test && rk.add(rk.byFalling(sumOf(first, second))) {
				return
			}
		}
	}
	if len(parts) > 2 {
		rk.add(rk.byFalling(sumOf(parts...)))
	}
}

// ordered keeps the gaps that are plain differences, and those of a != test whose sides provably stay in order.
func (rk *ranker) ordered(gaps []*gap) (plain []*gap) {
	for _, g := range gaps {
		if g.Modular && len(gaps) > 2 {
			g = &gap{Measure: g.Measure, test: g.test, origins: g.origins}
			g.Modular = false
			if !rk.whileRound(1, func() bool { return rk.run.Holds(rk.run.At(g.Measure, 0)) }) {
				continue
			}
		}
		if !g.Modular {
			plain = append(plain, g)
		}
	}
	return plain
}

func sumOf(parts ...*gap) *gap {
	var sum gap
	for _, g := range parts {
		sum.Terms, sum.Constant = append(sum.Terms, g.Terms...), sum.Constant.Add(g.Constant)
		sum.origins = append(sum.origins, g.origins...)
	}
	return &sum
}

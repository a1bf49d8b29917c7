package count

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/linear"
	"scevscript/engine/internal/scev/paths"
)

const inPhases argument = "every path lowers one of these and raises none before it:"

const (
	maxPhases = 3
	phaseFuel = 250     // cases, with those of the other rules; most searches fail
	maxRaise  = 1 << 16 // by a constant, in one iteration
)

// boundPhases handles a loop in which no one measure falls on every path, as when it finishes two lists, steps through
// rows and columns, or first gains speed and then loses it:
//
//	while (i < n || j < m) { if (j >= m || i < n && ...) i++; else j++; }
//	while (y < h) { if (x < w) x++; else x = 0, y++; }
//	while (x > 0) { x += v; v--; }
//
// It looks for measures M1, M2, ... over the header's phis such that each path lowers one that is not negative, and raises
// none before it. With c = max(0, M + 1), a measure is then lowered at most c0 times, plus its largest raise for each time
// that an earlier one is. The backedges are the sum of these, plus those at the end that the proofs looked ahead over. All
// is proved of exact integers, and the sum is formed in a type that holds it.
func (rk *ranker) boundPhases() {
	if rk.bounded() {
		return
	}
	candidates, lookahead := rk.guessMeasures()
	if len(candidates) == 0 {
		return
	}
	rk.run.Ration(phaseFuel)
	s := phaseSearch{ranker: rk, lookahead: lookahead}
	if order := s.order(candidates); order != nil {
		rk.add(s.total(order))
	}
}

type phaseSearch struct {
	*ranker
	lookahead int // the iterations that go round in each proof
}

// step asks about the paths that lower none of some measures, given the values of another before and after.
func (s *phaseSearch) step(unlowered []paths.Measure, m paths.Measure, ask func(now, next linear.Form) bool) bool {
	return s.whileRound(s.lookahead, func() bool {
		r := s.run
		for _, earlier := range unlowered {
			now := r.At(earlier, 0)
			r.AssumeAny(now.Times(-1).Offset(-1), r.At(earlier, 1).Minus(now))
		}
		return ask(r.At(m, 0), r.At(m, 1))
	})
}

// whenRaised is step for the paths that raise max(0, m + 1).
func (s *phaseSearch) whenRaised(unlowered []paths.Measure, m paths.Measure, ask func(now, next linear.Form) bool) bool {
	return s.step(unlowered, m, func(now, next linear.Form) bool {
		s.run.AssumeAny(next)
		s.run.AssumeAny(next.Minus(now).Offset(-1))
		return ask(now, next)
	})
}

func (s *phaseSearch) never(_, _ linear.Form) bool { return s.run.Impossible() }

// order picks measures greedily until they cover every path, and then drops those that the rest do without.
func (s *phaseSearch) order(candidates []paths.Measure) (order []paths.Measure) {
	for !s.covers(order) {
		i := slices.IndexFunc(candidates, func(m paths.Measure) bool {
			return s.whenRaised(order, m, s.never) && !s.step(order, m, func(now, next linear.Form) bool {
				s.run.AssumeAny(now)
				return s.run.Holds(next.Minus(now))
			})
		})
		if i < 0 || len(order) > maxPhases {
			return nil
		}
		order = append(order, candidates[i])
		candidates = slices.Delete(candidates, i, i+1)
	}
	for i := len(order) - 2; i >= 0; i-- {
		fewer := slices.Delete(slices.Clone(order), i, i+1)
		valid := s.covers(fewer)
		for j := i; j < len(fewer); j++ {
			valid = valid && s.whenRaised(fewer[:j], fewer[j], s.never)
		}
		if valid {
			order = fewer
		}
	}
	return order
}

func (s *phaseSearch) covers(order []paths.Measure) bool {
	return len(order) > 0 && s.step(order, paths.Measure{}, s.never)
}

// total adds up how often each measure can be lowered.
func (s *phaseSearch) total(order []paths.Measure) limit {
	result := limit{bound: s.natural(apint.Int{}), boundRule: inPhases}
	for i, m := range order {
		times := s.atEntry(m)
		if i > 0 && times != expr.None && !s.whenRaised(nil, m, s.never) {
			raise := s.raise(m, order[0])
			if raise == expr.None {
				return limit{}
			}
			times = s.sum(times, s.product(result.bound, raise))
		}
		if times == expr.None {
			return limit{}
		}
		result.bound, result.descents = s.sum(result.bound, times), append(result.descents, paths.Descent{Measure: m})
	}
	// The last iteration needs no successor to be charged to a measure, if one of them is sure to have room.
	unseen := s.lookahead - 1
	if unseen == 1 && s.whileRound(1, func() bool {
		for _, m := range order {
			s.run.AssumeAny(s.run.At(m, 0).Times(-1).Offset(-1))
		}
		return s.run.Impossible()
	}) {
		unseen = 0
	}
	result.bound = s.sum(result.bound, s.natural(apint.New(int64(unseen))))
	return result
}

// raise bounds what one iteration adds to max(0, m + 1): a constant, a fresh start, or the first measure, which is never
// above its own start.
func (s *phaseSearch) raise(m, first paths.Measure) expr.Expr {
	r := s.run
	var least apint.Int
	atMost := func(excess func(now, next linear.Form) linear.Form) bool {
		return s.whenRaised(nil, m, func(now, next linear.Form) (ok bool) {
			least, ok = r.Least(excess(now, next).Times(-1), apint.New(-maxRaise), apint.Int{})
			return ok
		})
	}
	for _, fresh := range s.restarts(m) {
		if s.whenRaised(nil, m, func(_, next linear.Form) bool { return r.Holds(r.At(fresh, 0).Minus(next)) }) {
			return s.atEntry(fresh)
		}
	}
	switch {
	case atMost(func(now, next linear.Form) linear.Form { return next.Minus(now) }),
		atMost(func(_, next linear.Form) linear.Form { return next.Offset(1) }):
		return s.natural(least.Neg())
	case atMost(func(now, next linear.Form) linear.Form { return next.Minus(now).Minus(r.At(first, 0)).Offset(-1) }):
		return s.sum(s.atEntry(first), s.natural(least.Neg()))
	}
	return expr.None
}

// atEntry returns max(0, m + 1) on entering the loop, or None. No test need have seen m, so it must not be poison.
func (rk *ranker) atEntry(m paths.Measure) expr.Expr {
	origins := make([]origin, len(m.Terms))
	for i, t := range m.Terms {
		var first expr.Expr
		if rk.isOwnPhi(t.Value) {
			first = rk.HeaderPhi(t.Value).First
		} else {
			first = rk.run.Expression(t.Value)
		}
		if first == expr.None || rk.MayBePoison(first, rk.loop) {
			return expr.None
		}
		origins[i] = origin{first: rk.X.PtrToInt(first), signed: t.Signed}
	}
	return rk.above(m, origins)
}

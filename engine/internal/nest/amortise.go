package nest

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
)

// maxRefill is the most that an outer iteration may add to the measure of an inner loop that has a
// limit of its own. With more, that limit is likely to be the better bound.
const maxRefill = 16

// An account follows the measure of a loop outwards, through one loop around it.
type account struct {
	loop    flow.Loop
	balance poly.Poly // at least the measure of the loop inside, if this iteration enters that
	refill  apint.Int // the most that a backedge adds
}

// amortise charges the backedges of l, each of which costs work, to the loops around it, if they pay for them:
//
//	for (i = 0; i < n; i++) {      // adds at most 1 to top
//	  while (top > 0 && ...) top--;
//	  top++;
//	}
//
// Each backedge of l takes 1 from a measure that is positive. If the measure is carried from one entry of l to
// the next, and each outer backedge adds at most a constant, then l takes no more backedges in all than the
// measure's first value plus all that is added. This is the method of Sinn, Zuleger and Veith, "Complexity and
// Resource Bound Analysis of Imperative Programs Using Difference Constraints" (2017). Measures are exact integers.
func (s *summation) amortise(l flow.Loop, work Work, hasLimit bool) bool {
	if l == s.scope || s.g.Parent(l) == flow.NoLoop {
		return false
	}
	for _, m := range slices.Concat(s.measures(l), s.countdowns(l)) {
		accounts := s.accounts(l, m, hasLimit)
		if len(accounts) == 1 && s.scev.Count(l).Exact != expr.None { // what l leaves then has a closed form, which hides the measure
			accounts = s.opened().accounts(l, m, hasLimit)
		}
		for ; len(accounts) > 1; accounts = accounts[:len(accounts)-1] {
			outer := accounts[len(accounts)-1]
			each := s.restated(work, Place{From: s.g.Header(l)}, s.before(outer.loop))
			starts, ok := s.across(outer.balance, s.g.Header(outer.loop), s.entries(outer.loop))
			if !ok || each.Why != "" {
				continue
			}
			for i, a := range accounts[1:] {
				if i > 0 {
					each = each.inside(accounts[i].loop)
				}
				s.perBackedge[a.loop] = s.perBackedge[a.loop].Plus(each.with(each.Bound.Times(poly.SizeOf(poly.Const(a.refill)))))
			}
			s.perEntry[outer.loop] = s.perEntry[outer.loop].Plus(each.with(each.Bound.Times(poly.SizeOf(largest(starts)))))
			return true
		}
	}
	return s.shareOut(l, work)
}

// countdowns returns the backedges that a limit has left as a measure, where the guards give none, as after a test with !=.
func (s *summation) countdowns(l flow.Loop) []measure {
	if len(s.measures(l)) > 0 || len(s.limits(l)) == 0 || s.latest(s.limits(l)[0].count, s.before(s.g.Parent(l))) == nil {
		return nil
	}
	return []measure{{Poly: s.limits(l)[0].count.Sub(s.iteration(l).Poly()), fall: poly.Int(1)}}
}

// shareOut is amortise for a loop that moves the cursor of a scan around it, and so is paid for by the string.
func (s *summation) shareOut(l flow.Loop, work Work) bool {
	for inner := l; inner != s.scope && s.g.Parent(inner) != flow.NoLoop; inner = s.g.Parent(inner) {
		outer := s.g.Parent(inner)
		if total, ok := s.liftCount(s.scev.Shared(l, outer), outer, s.g.Header(outer)); ok {
			if each := s.restated(work, Place{From: s.g.Header(l)}, s.before(outer)); each.Why == "" {
				s.perEntry[outer] = s.perEntry[outer].Plus(each.with(each.Bound.Times(poly.SizeOf(total))))
				return true
			}
		}
		work = work.inside(outer)
	}
	return false
}

// opened returns a summation over the same variables that does not use the exit values of loops.
func (s *summation) opened() *summation {
	n := s.apart()
	n.open = true
	return n.summation(s.price, s.scope, s.final)
}

// accounts follows a measure of l outwards for as long as it is carried from one iteration to the next.
func (s *summation) accounts(l flow.Loop, m measure, hasLimit bool) []account {
	accounts := []account{{loop: l, balance: m.Poly}}
	s.meter.Run(questionFuel, func() {
		for inner := accounts[0]; inner.loop != s.scope && s.g.Parent(inner.loop) != flow.NoLoop; inner = accounts[len(accounts)-1] {
			outer := s.g.Parent(inner.loop)
			starts, ok := s.across(inner.balance, s.g.Header(inner.loop), s.entries(inner.loop))
			if starts = s.traceAll(starts, s.atHeader(outer)); !ok || len(starts) != 1 || s.latest(starts[0].Poly, s.before(outer)) == nil {
				return
			}
			longer := slices.Concat(accounts, []account{{loop: outer, balance: starts[0].Poly}})
			next, ok := s.across(starts[0].Poly, s.g.Header(outer), s.g.Latches(outer))
			refill, bounded := s.refill(next, longer)
			if !ok || !bounded || hasLimit && apint.New(maxRefill).Less(refill) {
				return
			}
			accounts, longer[len(accounts)].refill = longer, refill
		}
	})
	return accounts
}

// refill returns by how much any of ways can exceed what is left of the last account. On a path through
// the loop inside, that is what is left of its account. On any other, the balance is untouched.
func (s *summation) refill(ways []way, accounts []account) (most apint.Int, ok bool) {
	own := accounts[len(accounts)-1]
	if len(accounts) > 1 {
		inner := accounts[len(accounts)-2].loop
		through, past, ok := s.split(ways, s.g.Header(inner), s.atHeader(inner))
		if !ok {
			return most, false
		}
		if most, ok = s.refill(through, accounts[:len(accounts)-1]); !ok {
			return most, false
		}
		ways = past
	}
	for _, w := range ways {
		c, constant := w.Constant() // then it has been reset, and whatever was left is lost
		if !constant {
			if c, constant = s.excess(w.Sub(own.balance), w.at, s.atHeader(own.loop)); !constant {
				return most, false
			}
		}
		most = apint.Max(most, c)
	}
	return most, true
}

// split traces ways back until each is known to have passed a block in this iteration, or to have missed it.
func (t *tracer) split(ways []way, via ir.Block, to goal) (through, past []way, ok bool) {
	to.via = via
	traced := t.traceAll(ways, to)
	for _, w := range traced {
		if t.passes(w.at, via) {
			through = append(through, w)
		} else {
			past = append(past, w)
		}
	}
	return through, past, len(traced) > 0 || len(ways) == 0
}

// paid splits the work at a place in l into a part that has a bound for all the iterations together, and the rest.
func (s *summation) paid(w Work, l flow.Loop, at Place) (once, left Work) {
	if w.Why != "" || w.Bound.Poly().Degree() == 0 {
		return Work{}, w
	}
	var total poly.Bound
	varies := func(size poly.Poly) bool { return s.latest(size, s.before(l)) != nil }
	each := w.Bound.Extract(varies, func(size poly.Poly, factor poly.Bound) bool {
		sum, ok := s.consumed(size, l, at)
		if !ok {
			sum, ok = s.geometric(size, l, at)
		}
		if ok {
			total = total.Plus(sum.Times(factor))
		}
		return ok
	})
	return w.with(total), w.with(each)
}

// consumed bounds the sum of a size over l's iterations, if each takes it out of one of l's measures:
//
//	while (n > 0) { k = min(n, 4096); work(k); n -= k; }
//
// The size is at most the measure, which falls by at least the size and never rises. So the sizes add up to
// no more than its first value.
func (s *summation) consumed(size poly.Poly, l flow.Loop, at Place) (sum poly.Bound, ok bool) {
	header := s.g.Header(l)
	atMostZero := func(w way) bool {
		c, ok := s.excess(w.Poly, w.at, s.atHeader(l))
		return ok && c.Sign() <= 0
	}
	for _, m := range s.measures(l) {
		s.meter.Run(traceFuel, func() {
			if !atMostZero(way{size.Sub(m.Poly), at}) {
				return
			}
			next, hasNext := s.across(m.Poly, header, s.g.Latches(l))
			through, _, isSplit := s.split(next, at.From, goal{horizon: ticks * s.g.Position(s.f.Terminator(at.From))})
			starts, hasStarts := s.across(m.Poly, header, s.entries(l))
			ok = hasNext && isSplit && hasStarts && !slices.ContainsFunc(through, func(w way) bool {
				return !atMostZero(way{w.Add(size).Sub(m.Poly), w.at})
			})
			sum = poly.SizeOf(largest(starts))
		})
		if ok {
			return sum, true
		}
	}
	return sum, false
}

// geometric bounds the sum of a size that every backedge of l at least doubles, or halves, by twice its greatest value.
func (s *summation) geometric(size poly.Poly, l flow.Loop, at Place) (poly.Bound, bool) {
	if s.latest(size, s.atHeader(l)) != nil || s.latest(size, s.counting(l)) == nil {
		return poly.Bound{}, false
	}
	two := apint.New(2)
	for _, change := range []func(next poly.Poly) poly.Poly{
		func(next poly.Poly) poly.Poly { return size.Scale(two).Sub(next) },
		func(next poly.Poly) poly.Poly { return next.Scale(two).Sub(size) },
	} {
		if most, ok := s.mostOf(size, l, change); ok && most.Sign() <= 0 {
			greatest, ok := s.larger(at, s.before(l))(size)
			return greatest.Times(poly.Units(2)), ok
		}
	}
	return poly.Bound{}, false
}

package nest

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
)

// maxWorkSize is that of the largest bound on work.
const maxWorkSize = 2000

// Work bounds how much a part of a function does, or says why it cannot.
type Work struct {
	Bound poly.Bound
	Why   Reason // none if there is a bound
	// Loops, outermost first, and perhaps the Call inside them, are what gives the
	// leading term, or what has no bound.
	Loops []flow.Loop
	Call  ir.Value
}

// IsBelow reports whether w's bound grows more slowly than other's, or else is smaller.
func (w Work) IsBelow(other Work) bool {
	order := w.Bound.Rank().Compare(other.Bound.Rank())
	return order < 0 || order == 0 && w.Bound.Weight().Less(other.Bound.Weight())
}

// leader returns the one of w and other that explains more of their sum.
func (w Work) leader(other Work) Work {
	switch {
	case w.Why != "" || other.Why == "" && other.Bound.IsZero():
		return w
	case other.Why != "" || w.Bound.IsZero() || w.IsBelow(other) || len(w.Loops) == 0 && w.Call == 0 && !other.IsBelow(w):
		return other
	}
	return w
}

func (w Work) with(bound poly.Bound) Work {
	if w.Bound = bound; w.Why == "" && bound.Poly().Size() > maxWorkSize {
		w.Why = TooComplex
	}
	return w
}

// Plus returns the work of doing both.
func (w Work) Plus(other Work) Work { return w.leader(other).with(w.Bound.Plus(other.Bound)) }

// Or returns the work of doing either.
func (w Work) Or(other Work) Work {
	if other.Why == "" && w.Bound.Poly().Equal(other.Bound.Poly()) {
		return w
	}
	return w.leader(other).with(w.Bound.Join(other.Bound))
}

func (w Work) inside(l flow.Loop) Work {
	w.Loops = slices.Insert(slices.Clip(w.Loops), 0, l)
	return w
}

// A summation adds up the work of blocks, from the innermost loops outwards. An iteration costs its
// dearest path, with each inner loop as one step, and a loop costs the sum of that below a limit.
type summation struct {
	*tracer
	price  func(ir.Block) Work // in what is known inside the block
	scope  flow.Loop           // the outermost loop to sum over, or NoLoop for all
	final  goal                // what the result may mention
	blames bool                // fail at the first loop or block whose own work has no bound in those terms

	// What amortised inner loops have charged a loop with, for each backedge and for each entry.
	perBackedge, perEntry map[flow.Loop]Work
}

func (n *Analysis) summation(price func(ir.Block) Work, scope flow.Loop, final goal) *summation {
	return &summation{n.tracer(), price, scope, final, false, map[flow.Loop]Work{}, map[flow.Loop]Work{}}
}

// Sum bounds the sum of the prices of the blocks that run in one call, by what is known when the call
// begins. It holds for a call that goes on until it reaches a block without successors.
func (n *Analysis) Sum(price func(ir.Block) Work) Work {
	if n.tangled {
		return Work{Why: Irreducible}
	}
	sum := func(blames bool) Work {
		s := n.summation(price, flow.NoLoop, goal{})
		s.blames = blames
		return s.dearest(flow.NoLoop, s.steps(flow.NoLoop, func(w Work, at Place) Work { return s.restated(w, at, s.final) }), nil)
	}
	work := sum(false)
	if work.Why == VaryingCount { // by then the work that was at fault has been added to others
		if blamed := sum(true); blamed.Why == VaryingCount {
			return blamed
		}
	}
	return work
}

// runsOf bounds how often b runs in one iteration of per, or in one call.
func (n *Analysis) runsOf(b ir.Block, per flow.Loop) Work {
	outer := n.around(b, flow.NoLoop)[n.g.Depth(per)]
	final := n.before(outer)
	final.closed = true
	s := n.summation(func(block ir.Block) Work {
		if block == b {
			return Work{Bound: poly.Units(1)}
		}
		return Work{}
	}, outer, final)
	return s.restated(s.loop(outer), n.entrance(outer), final)
}

// restated bounds w, as it is at a place, by what the goal keeps.
func (t *tracer) restated(w Work, at Place, to goal) Work {
	if w.Why != "" || t.latest(w.Bound.Poly(), to) == nil {
		return w
	}
	bound, ok := w.Bound.Resize(t.larger(at, to))
	if !ok {
		w.Why = VaryingCount
	}
	return w.with(bound)
}

func (t *tracer) larger(at Place, to goal) func(poly.Poly) (poly.Bound, bool) {
	return func(size poly.Poly) (poly.Bound, bool) {
		limit, ok := t.above(size, at, to)
		return poly.SizeOf(limit), ok
	}
}

// A step is a block of a region, or a whole loop directly inside it, which goes by its header.
type step struct {
	block ir.Block
	next  []ir.Block // the steps that can follow, and the blocks outside the region
	Work
}

// steps returns those of a region, with their work as settle restates it. It stops at the first that has no bound.
func (s *summation) steps(region flow.Loop, settle func(Work, Place) Work) (steps []step) {
	for blocks := s.g.Blocks(region); len(blocks) > 0; {
		b, l := blocks[0], s.g.LoopOf(blocks[0])
		if l == region {
			price := s.price(b)
			if s.blames {
				price = s.restated(price, Place{From: b}, s.final)
			}
			steps, blocks = append(steps, step{b, s.g.Succs(b), settle(price, Place{From: b})}), blocks[1:]
		} else {
			steps, blocks = append(steps, step{b, s.g.ExitBlocks(l), settle(s.loop(l), s.entrance(l))}), blocks[len(s.g.Blocks(l)):]
		}
		if last := steps[len(steps)-1]; last.Why != "" {
			return []step{last}
		}
	}
	return steps
}

// dearest bounds the work on any path through the steps of a region, leaving out those that skip accepts.
func (s *summation) dearest(region flow.Loop, steps []step, skip func(step) bool) Work {
	onwards := map[ir.Block]Work{}
	var work Work
	for _, step := range slices.Backward(steps) {
		work = Work{}
		for _, next := range step.next {
			if next != s.g.Header(region) {
				work = work.Or(onwards[next])
			}
		}
		if skip == nil || !skip(step) {
			work = step.Plus(work)
		}
		if work.Why != "" {
			break
		} else if !work.Bound.IsZero() {
			onwards[step.block] = work
		}
	}
	return work
}

// loop bounds the work between entering l and leaving it, by what is known when it is entered.
func (s *summation) loop(l flow.Loop) Work {
	if s.g.Depth(l) > maxDepth {
		return Work{Why: TooComplex}.inside(l)
	}
	if s.isHopeless(l) {
		return Work{Why: UnknownCount}.inside(l)
	}
	var once Work
	steps := s.steps(l, func(w Work, at Place) Work {
		paid, left := s.paid(w, l, at)
		once = once.Plus(paid)
		return s.restated(left, at, s.counting(l))
	})
	full := s.dearest(l, steps, nil)
	if full.Why != "" {
		return full.inside(l)
	}
	full, once = full.Plus(s.perBackedge[l]).inside(l), once.Plus(s.perEntry[l]).inside(l)
	if full.Bound.IsZero() {
		return once
	}
	leaving := s.leaving(l, steps)
	last := func(gate ir.Block) Work { // the iteration that takes no backedge
		return s.dearest(l, steps, func(step step) bool { return !leaving[step.block] || gate != 0 && s.g.Dominates(gate, step.block) }).inside(l)
	}
	limit, limited := s.limit(l)
	if (!limited || limit.count.Degree() > 0) && s.amortise(l, full, limited) {
		return once.Plus(s.restated(last(0), Place{From: s.g.Header(l)}, s.before(l)))
	}
	if !limited && len(s.limits(l)) > 0 {
		return Work{Why: VaryingCount}.inside(l)
	} else if !limited {
		return Work{Why: UnknownCount}.inside(l)
	}
	return once.Plus(s.summed(l, limit.count, full, last(limit.gate)))
}

// isHopeless reports whether l has no limit and no loop around it to pay for it. Only an inner loop that is paid for once
// can then have a bound. That is not looked for in a large loop, such as an interpreter's, where it is slow to fail.
func (s *summation) isHopeless(l flow.Loop) bool {
	const large = 48 // blocks
	if l != s.scope && s.g.Parent(l) != flow.NoLoop || len(s.g.Blocks(l)) < large {
		return false
	}
	_, limited := s.limit(l)
	return !limited && len(s.limits(l)) == 0
}

// leaving returns the steps of l from which an exit can be reached without taking a backedge.
func (s *summation) leaving(l flow.Loop, steps []step) map[ir.Block]bool {
	leaving := map[ir.Block]bool{}
	for _, step := range slices.Backward(steps) {
		leaving[step.block] = slices.ContainsFunc(step.next, func(b ir.Block) bool { return !s.g.InLoop(l, b) || leaving[b] })
	}
	return leaving
}

// limit returns the best of l's limits that has a bound in the final variables, or else the best of all.
func (s *summation) limit(l flow.Loop) (limit, bool) {
	var guess limit
	var preferred, guessed bool
	if s.client.Guess != nil {
		if guess.count, preferred, guessed = s.client.Guess(l); preferred {
			return guess, true
		}
	}
	limits := s.limits(l)
	for _, limit := range limits {
		if _, ok := poly.SizeOf(limit.count).Resize(s.larger(s.entrance(l), s.final)); ok {
			return limit, true
		}
	}
	if guessed {
		return guess, true
	}
	if len(limits) == 0 || s.blames {
		return limit{}, false
	}
	return limits[0], true
}

// summed adds the work of count full iterations, and of the last.
func (s *summation) summed(l flow.Loop, count poly.Poly, full, last Work) Work {
	k := s.iteration(l)
	if full.Bound.Poly().Equal(last.Bound.Poly()) && s.Guards(s.entrance(l)).NonNegative(count) {
		count, last = count.Plus(1), Work{}
	}
	below := func(end poly.Poly) func(poly.Poly) (poly.Bound, bool) {
		return func(size poly.Poly) (bound poly.Bound, ok bool) {
			if !size.Mentions(k) {
				return poly.SizeOf(size), true
			}
			s.meter.Run(traceFuel, func() {
				var limit poly.Limit
				facts := s.Guards(s.entrance(l)).With(poly.AtLeast(k.Poly(), poly.Poly{}), poly.Below(k.Poly(), end))
				if limit, ok = facts.Greatest(size, []*poly.Atom{k}); !ok {
					limit.Poly, ok = s.greatest(size, Place{From: s.g.Header(l)}, s.before(l))
				}
				bound = poly.SizeOf(limit.Poly)
			})
			return bound, ok
		}
	}
	sum, ok := full.Bound.SumBelow(k, count, below(count))
	rest, hasRest := last.Bound.Resize(below(poly.Positive(count).Plus(1)))
	if !ok || !hasRest {
		full.Why = TooComplex
	}
	return full.with(sum.Plus(rest))
}

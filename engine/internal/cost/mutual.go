package cost

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/nest"
	"scevscript/engine/internal/poly"
)

const (
	maxCircle = 8       // functions that call each other
	maxWidth  = 1 << 16 // calls that one leads to directly
)

// A circle is some functions that call each other by name.
type circle struct {
	bodies []*body
	arcs   []arc
}

// An arc is a call from one function of a circle to another, or to itself.
type arc struct {
	from, to int
	call     ir.Value
}

// A family is one quantity in the inputs of each function of a circle, such as n in one and len in the next.
type family []poly.Poly

// solveTogether replaces the costs of a strongly connected component by those of its circle, where that has any.
func solveTogether(bodies []*body, costs []Cost) {
	c, ok := circleOf(bodies)
	if !ok {
		return
	}
	for i, e := range c.estimates(steps) {
		costs[i].Steps = e
	}
	for i, e := range c.estimates(work) {
		costs[i].Work = e
	}
}

// circleOf returns the circle of a strongly connected component, if it is one.
func circleOf(bodies []*body) (c circle, ok bool) {
	c.bodies = bodies
	for from, b := range bodies {
		for _, s := range b.calls {
			to := slices.IndexFunc(bodies, func(other *body) bool { return slices.Contains(s.targets, other.f) })
			if to < 0 || !b.scev.G.Reachable(b.f.BlockOf(s.call)) {
				continue
			} else if s.symbol == "" || s.callback || s.routine != nil {
				return c, false
			}
			c.arcs = append(c.arcs, arc{from, to, s.call})
		}
	}
	return c, len(c.arcs) <= maxRecursiveCalls
}

// estimates bounds each function by a family of measures that no call raises, and that some call on every cycle lowers.
//
// The calls that lower it cut the tree of all calls into levels, of which no path holds a function twice. If a level has at
// most w paths, it runs each function at most w times and leads to at most w other levels, as in [countdown]. All is in exact
// integers, so an argument that may wrap is not shown to fall.
func (c circle) estimates(m metric) (all []Estimate) {
	own, widths := make([]poly.Bound, len(c.bodies)), make([]int64, len(c.bodies))
	for i, b := range c.bodies {
		var ok bool
		if own[i], widths[i], ok = b.levelInCircle(m); !ok {
			return nil
		}
	}
	depths, falls := c.ranking()
	paths, _ := c.paths(falls, widths)
	if depths == nil || paths > maxWidth {
		return nil
	}
	for entry, b := range c.bodies {
		var level poly.Bound
		for i := range c.bodies {
			most, ok := poly.Bound{}.Join(own[i]).Resize(func(size poly.Poly) (poly.Bound, bool) { return c.atEntry(size, i, entry) })
			if !ok {
				return nil
			}
			level = level.Plus(most)
		}
		first := slices.IndexFunc(c.arcs, func(a arc) bool { return a.from == entry })
		if first < 0 {
			return nil
		}
		b.nest.Metered(func() {
			total := level.Times(poly.Units(paths)).Times(countdown(depths[entry], int(paths)).calls)
			all = append(all, b.estimateOf(nest.Work{Bound: total, Call: c.arcs[first].call}, m))
		})
	}
	return all
}

// levelInCircle returns the work of one call without what the circle's other calls do, and how many of those it makes.
func (b *body) levelInCircle(m metric) (own poly.Bound, width int64, ok bool) {
	b.nest, b.metric, b.inCircle = b.plain, m, true
	b.nest.Metered(func() {
		level := b.level(m)
		factor, _, linear := level.Bound.Poly().Linear(b.recursiveCall())
		calls, constant := factor.Constant()
		width, _ = apint.Max(calls, apint.New(1)).Int64()
		own, ok = b.withoutRecursion(level.Bound), level.Why == "" && linear && constant && calls.Less(apint.New(maxWidth))
	})
	return own, width, ok
}

// atEntry bounds a size of one function, in all its calls, by the inputs of the function at which the circle is entered.
func (c circle) atEntry(size poly.Poly, of, entry int) (poly.Bound, bool) {
	if onlyPeaks(size) {
		return c.bodies[entry].translated(poly.SizeOf(size), 0)
	}
	sizes := c.familyOf(size, of)
	if _, ok := c.falls(sizes); !ok {
		return poly.Bound{}, false
	}
	return poly.SizeOf(sizes[entry]), true
}

// ranking returns how many calls that lower a measure can follow each other, from each function, and which calls those are.
func (c circle) ranking() (depths family, falls []bool) {
	for _, a := range c.arcs {
		b := c.bodies[a.from]
		guards := b.nest.Guards(b.placeOf(a.call))
		margins := guards.Margins()
		for _, margin := range margins[:min(len(margins), maxMeasures)] {
			if depths, falls = c.ranked(c.familyOf(margin.WithoutConstant(), a.from)); depths != nil {
				return depths, falls
			}
		}
		for _, guard := range guards[:min(len(guards), maxMeasures)] {
			for _, gap := range []poly.Poly{guard.Poly(), guard.Poly().Neg()} {
				if depths, falls = c.closed(c.familyOf(gap, a.from)); depths != nil {
					return depths, falls
				}
			}
		}
	}
	return nil, nil
}

// familyOf guesses what p, of one function, is in the others: what they pass for it, with p's constant. It may give nil.
func (c circle) familyOf(p poly.Poly, of int) family {
	if p.Degree() == 0 || !c.bodies[of].nest.OfInputs(p) {
		return nil
	}
	found, constant := make(family, len(c.bodies)), p.Sub(p.WithoutConstant())
	found[of] = p
	for range c.bodies {
		for _, a := range c.arcs {
			if b := c.bodies[a.from]; found[a.from].IsZero() && !found[a.to].IsZero() {
				next, ok := b.next(found[a.to], a.call)
				if vars := next.AppendVariables(nil); len(vars) == 1 {
					if _, _, linear := next.Linear(vars[0]); !linear { // as for n/2
						next = vars[0].Poly()
					}
				}
				if ok && next.Degree() > 0 && b.nest.OfInputs(next) {
					found[a.from] = next.WithoutConstant().Add(constant)
				}
			}
		}
	}
	if slices.ContainsFunc(found, poly.Poly.IsZero) {
		return nil
	}
	return found
}

// falls returns which calls lower a family by at least 1, if none raises it.
func (c circle) falls(f family) (falls []bool, ok bool) {
	if f == nil {
		return nil, false
	}
	for _, a := range c.arcs {
		b := c.bodies[a.from]
		next, known := b.next(f[a.to], a.call)
		if !known {
			return nil, false
		}
		most, ok := b.nest.Excess(next.Sub(f[a.from]), b.placeOf(a.call))
		if !ok || most.Sign() > 0 {
			return nil, false
		}
		falls = append(falls, most.Sign() < 0)
	}
	return falls, true
}

// ranked needs a call on every cycle that is made only while the measure is at least some constant. It has fallen to that at
// most before the last of those, and from there on no function comes twice.
func (c circle) ranked(measures family) (depths family, falls []bool) {
	falls, ok := c.falls(measures)
	if !ok || !c.breaksCycles(falls) {
		return nil, nil
	}
	var least apint.Int
	guarded, prompt := make([]bool, len(c.arcs)), true
	for i, a := range c.arcs {
		b := c.bodies[a.from]
		most, ok := b.nest.Excess(measures[a.from].Neg(), b.placeOf(a.call))
		if ok && (!slices.Contains(guarded, true) || most.Neg().Less(least)) {
			least = most.Neg()
		}
		guarded[i], prompt = ok, prompt && (ok || !falls[i])
	}
	if !c.breaksCycles(guarded) {
		return nil, nil
	}
	for _, m := range measures {
		if m = m.Sub(poly.Const(least)); prompt { // every call that lowers it is one of those
			depths = append(depths, m.Plus(1))
		} else {
			depths = append(depths, poly.Positive(m).Plus(int64(len(c.bodies))))
		}
	}
	return depths, falls
}

// closed is ranked for gaps that each call keeps, or counts down to 0 as in [body.closes].
func (c circle) closed(gaps family) (depths family, falls []bool) {
	for _, gap := range gaps {
		if widthOf(gap) != widthOf(gaps[0]) {
			return nil, nil
		}
		depths = append(depths, poly.Facts{}.Wrap(gap, widthOf(gap), false))
	}
	for i := 0; gaps != nil && i < len(c.arcs); i++ {
		a := c.arcs[i]
		b := c.bodies[a.from]
		next, ok := b.next(gaps[a.to], a.call)
		keeps := next.Equal(gaps[a.from])
		if !ok || !keeps && !b.countsDown(gaps[a.from], next, a.call) {
			return nil, nil
		}
		falls = append(falls, !keeps)
	}
	if gaps == nil || !c.breaksCycles(falls) {
		return nil, nil
	}
	return depths, falls
}

func (c circle) breaksCycles(cut []bool) bool {
	_, ok := c.paths(cut, slices.Repeat([]int64{1}, len(c.bodies)))
	return ok
}

// paths returns the most paths from one call that end at a cut or in a call that makes none, if every cycle has a cut.
// Each function makes at most its width of calls. The result stops just above maxWidth.
func (c circle) paths(cut []bool, widths []int64) (most int64, ok bool) {
	from := make([]int64, len(c.bodies)) // 0 until all that follows a function is known
	for range c.bodies {
		for i := range c.bodies {
			widest := int64(1)
			for j, a := range c.arcs[:len(cut)] {
				if a.from == i && !cut[j] && (from[a.to] == 0 || widest > 0 && widest < from[a.to]) {
					widest = from[a.to]
				}
			}
			from[i] = min(widest*widths[i], maxWidth+1)
		}
	}
	return slices.Max(from), slices.Min(from) > 0
}

// Package count finds how often a loop runs. Each exit is taken apart into the tests that staying needs, each test is
// handed to the table of rules (rules.go), and the loop's count is the least of their limits.
//
// A rule is a pure function of a test and of a read-only view of the layers below. It knows nothing of the schedule.
package count

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/evolution"
)

// Count says how often a loop takes a backedge, as an unsigned number.
type Count struct {
	Exact       expr.Expr // or None; it has a value whenever the loop is entered and then left, which only an unused step can poison
	Max         expr.Expr // or None; it may be poison if no backedge is taken
	ConstantMax apint.Int
	Bounded     bool   // ConstantMax and Max are set
	Why         Reason // set exactly when Exact is None
	Exits       []Exit // in the order of the graph's Exits

	// Without an Exact, Conditional may be the count for the runs in which all the i1 Conditions hold on entry.
	Conditional expr.Expr
	Conditions  []expr.Expr
	Clashes     []Clash       // those of them that speak of a store
	Apart       [][2]ir.Value // each a store and a load that share no byte in such a run
}

// Exit is one edge out of a loop.
type Exit struct {
	flow.Edge
	Exact expr.Expr // the iteration in which it is taken unless another is taken first, or None
	Max   expr.Expr // the most backedges of the loop, going by this exit's tests
	Never bool
	Why   Reason // set exactly when Exact is None

	// Passes is the most iterations that get past it, or None. Max need not be that: an iteration that a later exit
	// ends takes no backedge, so a proof about those that do says nothing of it.
	Passes expr.Expr
}

// Solution is all that is known about how often one loop runs.
type Solution struct {
	Count   Count       // for the runs that leave by an exit
	Strict  Count       // for all runs
	Finite  bool        // it cannot take its own backedge for ever
	IfTaken []expr.Expr // for each exit, the count of the runs that do leave that way, or None

	limits [][]limit // for each exit, one for each test that staying needs
	extra  []limit   // bounds that come from no exit

	shared expr.Expr   // a bound on all the backedges of each loop inside, or None
	idle   []flow.Loop // those that it does not hold for

	assumesLeaving bool // some limit holds only in the runs that leave by an exit
}

// counter is what a rule sees: it can ask about values and facts, and can publish nothing.
type counter struct {
	*evolution.Evolution
	supposed func(expr.Expr) expr.Expr // if set, it rewrites the sides of every test
}

// Loop counts l from what is known now.
func Loop(values *evolution.Evolution, l flow.Loop) Solution {
	return (&counter{Evolution: values}).countLoop(l)
}

// Rank returns a solution with what the costly rules add to it: ranking, scans and the last rules.
func Rank(values *evolution.Evolution, l flow.Loop, old *Solution) Solution {
	cn, s := &counter{Evolution: values}, Solution{limits: slices.Clone(old.limits), Finite: old.Finite, assumesLeaving: old.assumesLeaving}
	for i := range s.limits {
		s.limits[i] = slices.Clone(s.limits[i])
	}
	live := s.live()
	if len(live) == 1 && live[0].unless != expr.None && !s.Finite && cn.B.MustProgress(l) && !cn.M.Interacts(l) { // only the callees' bodies show it
		s.Finite = true
		s.assumesLeaving = cn.settle(live, l, true) || s.assumesLeaving
	}
	s.extra = cn.rank(live, l, s.Finite)
	cn.conclude(&s, live, l)
	if cn.boundScan(&s, l); !s.Count.informs(cn.X) {
		if last := cn.boundAtLast(l, &s); last != nil {
			s.Count, s.extra = Count{}, last
			cn.conclude(&s, live, l)
		}
	}
	return s
}

// informs reports whether there is a bound that says more than a type does.
func (c *Count) informs(x *expr.Arena) bool {
	return c.Bounded && (x.Kind(c.Max) != expr.Constant || c.ConstantMax.BitLen() <= typeSized)
}

// live returns the limits of the tests that can fail.
func (s *Solution) live() (live []*limit) {
	for i := range s.limits {
		for j := range s.limits[i] {
			if t := &s.limits[i][j]; !t.never {
				t.exit, live = i, append(live, t)
			}
		}
	}
	return live
}

func (cn *counter) countLoop(l flow.Loop) Solution {
	edges := cn.G.Exits(l)
	s := Solution{limits: make([][]limit, len(edges))}
	for i, edge := range edges {
		s.limits[i] = cn.limitsOf(edge, l)
	}
	live := s.live()
	s.Finite = cn.B.MustEnd(l) || cn.hasUnendingCounter(l) || slices.ContainsFunc(live, func(t *limit) bool { return t.ends })
	s.assumesLeaving = (cn.countScan(live, l) || cn.settle(live, l, s.Finite)) && cn.B.Stalls(l)
	cn.conclude(&s, live, l)
	return s
}

// conclude finds the counts from the limits.
func (cn *counter) conclude(s *Solution, live []*limit, l flow.Loop) {
	edges, assumesLeaving := cn.G.Exits(l), s.assumesLeaving
	s.IfTaken = make([]expr.Expr, len(edges))
	cn.summarize(s, live, l)
	if s.Count.Exact != expr.None && !slices.ContainsFunc(live, (*limit).sure) {
		assumesLeaving = cn.B.Stalls(l)
	}
	if s.Strict = s.Count; assumesLeaving {
		s.Strict = Count{Why: mayStopInside, Exits: make([]Exit, len(edges))}
		for i, edge := range edges {
			s.Strict.Exits[i] = Exit{Edge: edge, Why: mayStopInside}
		}
	}
	s.Finite = s.Finite || s.Count.Bounded
}

// WorseThan reports whether s has lost an exact count or a strict bound that an earlier round found.
func (s *Solution) WorseThan(old *Solution) bool {
	return s.Count.Exact == expr.None && old.Count.Exact != expr.None || !s.Strict.Bounded && old.Strict.Bounded
}

// hasUnendingCounter reports whether l has a counter that always moves and never wraps, and so cannot go on for ever.
func (cn *counter) hasUnendingCounter(l flow.Loop) bool {
	return slices.ContainsFunc(cn.HeaderPhis(l), func(phi evolution.Phi) bool {
		return cn.X.IsAffine(phi.Solved, l) && cn.PublishedFlags(phi.Solved) != 0 && cn.RangeAt(cn.X.Step(phi.Solved), cn.Entry(l)).NonZero()
	})
}

// settle removes the cases in which a test never fails, where they cannot happen. A loop that must end has no such case for
// its only test; settle reports whether it used that, which says nothing about runs that stop inside the loop.
func (cn *counter) settle(live []*limit, l flow.Loop, finite bool) (assumesLeaving bool) {
	for _, t := range live {
		sole := finite && len(live) == 1
		switch {
		case t.unless == expr.None:
		case sole && !cn.B.Stalls(l), cn.IsFalse(t.unless, cn.Entry(l)):
			t.unless = expr.None
		case sole:
			t.unless, assumesLeaving = expr.None, true
		}
	}
	return assumesLeaving
}

// summarize combines the limits into counts for each exit and for the loop.
func (cn *counter) summarize(s *Solution, live []*limit, l flow.Loop) {
	count := &s.Count
	count.Exits = make([]Exit, len(s.limits))
	for i, edge := range cn.G.Exits(l) {
		var own []*limit
		for j := range s.limits[i] {
			if t := &s.limits[i][j]; !t.never {
				own = append(own, t)
			}
		}
		exit := Exit{Edge: edge, Never: len(own) == 0, Why: neverTaken}
		if !exit.Never {
			s.IfTaken[i] = cn.earliest(own, l)
			// A bound may rest on undefined behaviour that another exit avoids, so it shows that a test fails only if
			// there is no other.
			exit.Exact, exit.Max, exit.Why = cn.combine(own, l, len(own) == len(live) && anyBound(own))
			exit.Passes = cn.passes(own, exit, l)
		}
		count.Exits[i] = exit
	}
	switch {
	case len(live) == 0:
		count.Why = endless
	case len(s.limits) == 1 && (count.Exits[0].Exact != expr.None || !s.Finite):
		count.Exact, count.Max, count.Why = count.Exits[0].Exact, count.Exits[0].Max, count.Exits[0].Why
	default:
		count.Exact, count.Max, count.Why = cn.combine(live, l, anyBound(live) || s.Finite && !anyGate(live))
	}
	if count.Exact == expr.None {
		cn.addCondition(count, live, l)
		count.Max = cn.withRanked(count.Max, s.extra, l)
		s.extra = append(s.extra, cn.boundLoop(l)...)
		for i := range s.extra {
			live = append(live, &s.extra[i])
		}
	}
	cn.addConstantMax(count, live, l)
	for i, taken := range s.IfTaken {
		if taken != expr.None && cn.X.Is(count.Exact, 0) { // a step that is never taken may be poison
			s.IfTaken[i] = cn.X.Int(0, cn.X.Bits(taken))
		}
	}
}

func (cn *counter) addConstantMax(count *Count, live []*limit, l flow.Loop) {
	var best limit
	for _, t := range live {
		switch {
		case t.capped && (t.sure() || t.count == expr.None):
			best.capAt(t.most)
		case t.sure():
			best.capAt(cn.Largest(t.count, cn.Entry(l)))
		case t.bound != expr.None:
			best.capAt(cn.Largest(t.bound, cn.Entry(l)))
		}
	}
	if count.Max != expr.None {
		best.capAt(cn.RangeAt(count.Max, cn.Entry(l)).U.Hi)
	}
	count.ConstantMax, count.Bounded = best.most, best.capped
	switch constant := count.Max == expr.None || cn.X.Kind(count.Max) == expr.Constant; {
	case count.Exact != expr.None && best.most.IsZero():
		count.Exact = cn.X.Int(0, cn.X.Bits(count.Exact))
		count.Max = count.Exact
	case count.Exact == expr.None && best.capped && constant:
		bits := cn.X.Bits(count.Max)
		if count.Max == expr.None {
			bits = cn.X.Bits(live[len(live)-1].bound)
		}
		count.Max = cn.X.Const(best.most, bits)
	}
}

// MayWrap reports whether an exit lacks a count because a counter may wrap.
func (s *Solution) MayWrap() bool {
	return slices.ContainsFunc(s.Count.Exits, func(exit Exit) bool { return exit.Why == mayWrap })
}

// TestsInequality reports whether staying at exit i needs a != test to pass.
func (s *Solution) TestsInequality(i int) bool {
	return slices.ContainsFunc(s.limits[i], func(t limit) bool { return t.test.Pred == ir.NE })
}

// Ignoring returns the count of the runs that leave l by none of some exits, or None.
func Ignoring(values *evolution.Evolution, l flow.Loop, s *Solution, ignored func(flow.Edge) bool) expr.Expr {
	var live []*limit
	for i, exit := range values.G.Exits(l) {
		if ignored(exit) {
			continue
		}
		for j := range s.limits[i] {
			if t := &s.limits[i][j]; !t.never {
				live = append(live, t)
			}
		}
	}
	if len(live) == 0 || anyGate(live) && !slices.ContainsFunc(live, (*limit).sure) {
		return expr.None
	}
	return (&counter{Evolution: values}).earliest(live, l)
}

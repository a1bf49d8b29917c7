package scev

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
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
}

// Exit is one edge out of a loop.
type Exit struct {
	flow.Edge
	Exact expr.Expr // the iteration in which it is taken unless another is taken first, or None
	Max   expr.Expr
	Never bool
	Why   Reason // set exactly when Exact is None
}

// solution is all that is known about how often one loop runs.
type solution struct {
	count, strict Count
	exits         []exitSolution
	extra         []limit // bounds that come from no exit
	finite        bool
}

type exitSolution struct {
	limits  []limit   // one for each test that staying needs
	ifTaken expr.Expr // the count of the runs that do leave this way, or None
}

// countLoop counts l. A later round keeps an earlier result that was better, since both are true.
func (a *Analysis) countLoop(l flow.Loop) {
	info, edges := &a.loops[l], a.G.Exits(l)
	s := solution{exits: make([]exitSolution, len(edges)), finite: info.mustEnd || a.hasUnendingCounter(l)}
	var live []*limit
	for i, edge := range edges {
		s.exits[i].limits = a.limitsOf(edge, l)
		for j := range s.exits[i].limits {
			if t := &s.exits[i].limits[j]; !t.never {
				t.exit = i
				live, s.finite = append(live, t), s.finite || t.ends
			}
		}
	}
	assumesLeaving := a.settle(live, l, s.finite) && info.stalls
	a.summarize(&s, live, l)
	if s.count.Exact != expr.None && !slices.ContainsFunc(live, (*limit).sure) {
		assumesLeaving = info.stalls
	}
	if s.strict = s.count; assumesLeaving {
		s.strict = Count{Why: mayStopInside, Exits: make([]Exit, len(edges))}
		for i, edge := range edges {
			s.strict.Exits[i] = Exit{Edge: edge, Why: mayStopInside}
		}
	}
	s.finite = s.finite || s.count.Bounded
	if info.exits == nil || !s.worseThan(&info.solution) {
		info.solution = s
		a.publishPassedTests(l)
	}
}

func (s *solution) worseThan(old *solution) bool {
	return s.count.Exact == expr.None && old.count.Exact != expr.None || !s.strict.Bounded && old.strict.Bounded
}

// hasUnendingCounter reports whether l has a counter that always moves and never wraps, and so cannot go on for ever.
func (a *Analysis) hasUnendingCounter(l flow.Loop) bool {
	return slices.ContainsFunc(a.loops[l].phis, func(phi headerPhi) bool {
		return a.X.IsAffine(phi.solved, l) && a.node(phi.solved).published != 0 && a.rangeAt(a.X.Step(phi.solved), a.entry(l)).NonZero()
	})
}

// settle removes the cases in which a test never fails, where they cannot happen. A loop that must end has no such case for
// its only test; settle reports whether it used that, which says nothing about runs that stop inside the loop.
func (a *Analysis) settle(live []*limit, l flow.Loop, finite bool) (assumesLeaving bool) {
	for _, t := range live {
		sole := finite && len(live) == 1
		switch {
		case t.unless == expr.None:
		case sole && !a.loops[l].stalls, a.isFalse(t.unless, a.entry(l)):
			t.unless = expr.None
		case sole:
			t.unless, assumesLeaving = expr.None, true
		}
	}
	return assumesLeaving
}

// summarize combines the limits into counts for each exit and for the loop.
func (a *Analysis) summarize(s *solution, live []*limit, l flow.Loop) {
	count := &s.count
	count.Exits = make([]Exit, len(s.exits))
	for i, edge := range a.G.Exits(l) {
		var own []*limit
		for j := range s.exits[i].limits {
			if t := &s.exits[i].limits[j]; !t.never {
				own = append(own, t)
			}
		}
		exit := Exit{Edge: edge, Never: len(own) == 0, Why: neverTaken}
		if !exit.Never {
			s.exits[i].ifTaken = a.earliest(own, l)
			exit.Exact, exit.Max, exit.Why = a.combine(own, l, false)
		}
		count.Exits[i] = exit
	}
	switch {
	case len(live) == 0:
		count.Why = endless
	case len(s.exits) == 1 && (count.Exits[0].Exact != expr.None || !s.finite):
		count.Exact, count.Max, count.Why = count.Exits[0].Exact, count.Exits[0].Max, count.Exits[0].Why
	default:
		count.Exact, count.Max, count.Why = a.combine(live, l, s.finite)
	}
	if count.Exact == expr.None {
		a.addCondition(count, live, l)
		s.extra = a.objectBounds(l)
		for i := range s.extra {
			live = append(live, &s.extra[i])
		}
	}
	a.addConstantMax(count, live, l)
}

func (a *Analysis) addConstantMax(count *Count, live []*limit, l flow.Loop) {
	var best limit
	for _, t := range live {
		switch {
		case t.capped && (t.sure() || t.count == expr.None):
			best.capAt(t.most)
		case t.sure():
			best.capAt(a.largest(t.count, a.entry(l)))
		case t.bound != expr.None:
			best.capAt(a.largest(t.bound, a.entry(l)))
		}
	}
	if count.Max != expr.None {
		best.capAt(a.rangeAt(count.Max, a.entry(l)).U.Hi)
	}
	count.ConstantMax, count.Bounded = best.most, best.capped
	switch constant := count.Max == expr.None || a.X.Kind(count.Max) == expr.Constant; {
	case count.Exact != expr.None && best.most.IsZero():
		count.Exact = a.X.Int(0, a.X.Bits(count.Exact))
		count.Max = count.Exact
	case count.Exact == expr.None && best.capped && constant:
		bits := a.X.Bits(count.Max)
		if count.Max == expr.None {
			bits = a.X.Bits(live[len(live)-1].bound)
		}
		count.Max = a.X.Const(best.most, bits)
	}
}

// publishPassedTests states that an iteration which got past a != test is not the one in which that test fails. An
// ordering test says as much by itself.
func (a *Analysis) publishPassedTests(l flow.Loop) {
	x, info := a.X, &a.loops[l]
	for i, exit := range info.strict.Exits {
		succs, limits := a.G.Succs(exit.From), info.exits[i].limits
		if exit.Exact == expr.None || len(succs) != 2 || !slices.ContainsFunc(limits, func(t limit) bool { return t.test.pred == ir.NE }) {
			continue
		}
		stay := succs[0]
		if stay == exit.To {
			stay = succs[1]
		}
		a.publish(comparison{ir.ULT, x.Counter(l, x.Bits(exit.Exact)), exit.Exact}, a.scopeOf(exit.From, stay))
	}
}

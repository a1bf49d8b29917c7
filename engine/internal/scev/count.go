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
	Exact       expr.Expr // or None; it has a value, which is not poison, whenever the loop is entered and then left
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

// limit is what one test says, where the loop goes on only while the test is true and not poison. The count is the first
// iteration in which the test fails. That makes the loop's count the least of its limits.
type limit struct {
	exit      int
	test      comparison
	count     expr.Expr   // or None
	unless    expr.Expr   // where this i1 holds the test never fails and the count means nothing; None for nowhere
	needs     []expr.Expr // i1 conditions without which nothing is known
	bound     expr.Expr   // without a sure count: an iteration by which the test has failed, or None
	most      apint.Int   // a constant bound on the count or the bound, if capped
	capped    bool
	gate      expr.Expr // an i1 without which failing does not leave the loop; it may be poison until the test fails
	never     bool      // the test always passes
	ends      bool      // passing for ever would be undefined
	sticks    bool      // once it fails it goes on failing
	rule      rule      // behind the count
	boundRule rule
	why       Reason // what keeps the count from being sure
}

func (t *limit) sure() bool {
	return t.count != expr.None && t.unless == expr.None && t.gate == expr.None && len(t.needs) == 0
}

func (t *limit) capAt(most apint.Int) {
	if most = apint.Max(most, apint.Int{}); !t.capped || most.Less(t.most) {
		t.most, t.capped = most, true
	}
}

func unknownLimit(why Reason) limit { return limit{why: why} }

// orUnless adds a case in which the test never fails.
func (a *Analysis) orUnless(t *limit, cond expr.Expr, why Reason) {
	if a.X.Is(cond, 0) {
		return
	}
	if t.unless != expr.None {
		cond = a.X.MinMax(expr.UMax, t.unless, cond)
	}
	t.unless, t.why = cond, why
}

// require adds a condition for the count, unless it is known to hold at l's entry.
func (a *Analysis) require(t *limit, cond expr.Expr, l flow.Loop, why Reason) {
	if !a.isTrue(cond, a.entry(l)) {
		t.needs, t.why = append(t.needs, cond), why
	}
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

// combine returns the first iteration in which one of the tests fails, and a bound on it.
func (a *Analysis) combine(limits []*limit, l flow.Loop, finite bool) (exact, most expr.Expr, why Reason) {
	var bounds []expr.Expr
	for _, t := range limits {
		if t.sure() {
			bounds = append(bounds, t.count)
		} else if t.bound != expr.None {
			bounds = append(bounds, t.bound)
		}
		if !t.sure() && (why == "" || t.count == expr.None && !slices.ContainsFunc(limits, func(u *limit) bool { return u.why == why && u.count == expr.None })) {
			why = t.why
		}
	}
	if len(bounds) > 0 || finite && !slices.ContainsFunc(limits, func(t *limit) bool { return t.gate != expr.None }) {
		if exact = a.earliest(limits, l); exact != expr.None {
			return exact, exact, ""
		}
	}
	if len(bounds) > 0 {
		most = a.least(bounds, l)
	}
	return expr.None, most, why
}

// earliest returns the least count, given that some test does fail, or None. The largest number stands in for "never".
func (a *Analysis) earliest(limits []*limit, l flow.Loop) expr.Expr {
	x, bits := a.X, 0
	for _, t := range limits {
		if t.count == expr.None || len(t.needs) > 0 {
			return expr.None
		}
		bits = max(bits, x.Bits(t.count))
	}
	never := x.Int(-1, bits)
	var counts []expr.Expr
	var lazy *limit
	lazyCount := never
	for _, t := range limits {
		count := a.extend(t.count, bits, false, a.entry(l))
		if t.unless != expr.None && len(limits) > 1 {
			count = x.Select(t.unless, never, count)
		}
		switch {
		case t.gate == expr.None || limits[0].exit == limits[len(limits)-1].exit:
			counts = append(counts, count)
		case lazy != nil && lazy.exit != t.exit:
			return expr.None
		default:
			lazy, lazyCount = t, x.SeqUMin(lazyCount, count)
		}
	}
	if lazy == nil {
		return a.least(counts, l)
	}
	// The gate is looked at only if its iteration comes before the one in which the others end the loop.
	others := a.least(append(counts, never), l)
	reached := x.SeqUMin(x.ICmp(ir.NE, others, x.Int(0, bits)), x.ICmp(ir.ULT, lazyCount, others), lazy.gate)
	if limits[len(limits)-1].gate == expr.None && a.mayBePoison(others, l) {
		return expr.None // the gated exit may be taken before a later test ever runs
	}
	return a.total(x.Select(reached, lazyCount, others), a.entry(l))
}

// least returns the minimum of counts in the order of their tests. A later one may be poison if an earlier one is zero,
// since its test then never runs.
func (a *Analysis) least(counts []expr.Expr, l flow.Loop) expr.Expr {
	x, entry, bits, kind := a.X, a.entry(l), 0, expr.UMin
	for i, count := range counts {
		if bits = max(bits, x.Bits(count)); i > 0 && kind == expr.UMin && a.mayBePoison(count, l) {
			kind = expr.SeqUMin
		}
	}
	for i, count := range counts {
		counts[i] = a.total(a.extend(count, bits, false, entry), entry)
	}
	switch len(counts) {
	case 1:
		return counts[0]
	case 2:
		return a.extremeOf(kind, counts[0], counts[1], entry)
	}
	return x.MinMax(kind, counts...)
}

// addCondition finds the conditions under which every test has a count and one of them is sure to fail.
func (a *Analysis) addCondition(count *Count, live []*limit, l flow.Loop) {
	if len(live) == 0 || slices.ContainsFunc(live, func(t *limit) bool { return t.count == expr.None }) {
		return
	}
	var conditions []expr.Expr
	granted := make([]*limit, len(live))
	for i, t := range live {
		copied := *t
		if t.gate != expr.None {
			return
		}
		conditions, copied.needs, granted[i] = append(conditions, t.needs...), nil, &copied
	}
	if !slices.ContainsFunc(granted, (*limit).sure) {
		conditions, granted[0].unless = append(conditions, a.negations(granted[0].unless)...), expr.None
	}
	for _, cond := range conditions {
		if a.X.Is(cond, 0) {
			count.Conditions = nil
			return
		}
		if cond = a.total(cond, a.entry(l)); !slices.Contains(count.Conditions, cond) {
			count.Conditions = append(count.Conditions, cond)
		}
	}
	count.Conditional = a.earliest(granted, l)
}

// negations returns conditions that together say that cond is false.
func (a *Analysis) negations(cond expr.Expr) []expr.Expr {
	x := a.X
	cases := []expr.Expr{cond}
	if x.Kind(cond) == expr.UMax {
		cases = slices.Clone(x.Args(cond))
	}
	for i, c := range cases {
		cases[i] = a.negation(c)
	}
	return cases
}

// negation is Not, moved inside an "and" or an "or".
func (a *Analysis) negation(cond expr.Expr) expr.Expr {
	x, kind := a.X, a.X.Kind(cond)
	if kind != expr.UMin && kind != expr.UMax || x.Size(cond) > maxSize {
		return x.Not(cond)
	}
	parts := slices.Clone(x.Args(cond))
	for i, part := range parts {
		parts[i] = a.negation(part)
	}
	if kind == expr.UMin {
		return x.MinMax(expr.UMax, parts...)
	}
	return x.MinMax(expr.UMin, parts...)
}

func (a *Analysis) isFalse(cond expr.Expr, at point) bool { return a.isTrue(a.negation(cond), at) }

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

package terms

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/source"
)

// A question is the limits of a loop and the branches above it, renamed.
type question struct {
	*namer
	exact     bool
	limits    []limit
	originals []expr.Expr // parallel to limits
	leaves    []expr.Expr

	given   []test // they have passed whenever the statement is entered
	guards  []test // they have passed whenever the loop is; outermost first
	unknown bool   // so has another, that has no formula
	doubted bool   // one of them may be a break, so that the body has begun where it fails
}

// A test is one condition of a branch above a loop.
type test struct {
	e        expr.Expr
	cond, at ir.Value
	mayGuard bool // it seems to precede the statement, but may skip it
}

func (n *namer) question(limits []limit, exact bool) (q question, ok bool) {
	q = question{namer: n, exact: exact}
	for _, t := range limits {
		if renamed := n.rename(t.count); renamed != expr.None {
			q.limits, q.originals = append(q.limits, limit{renamed, t.more, t.unless}), append(q.originals, t.count)
			q.leaves = n.appendLeaves(q.leaves, renamed)
		} else if exact {
			return q, false
		}
	}
	if len(q.limits) > 0 && n.Source.HasLines() {
		q.readBranches()
	}
	return q, len(q.limits) > 0 && len(q.leaves) <= maxTerms && (!exact || !q.unknown)
}

// readBranches sorts the branches above the loop. A guard must become part of an exact formula. A branch that is
// not known to precede the statement may be a guard too, and making it part of the formula is right either way.
func (q *question) readBranches() {
	guards := slices.DeleteFunc(slices.Clone(q.Source.Statement(q.loop).Guards), q.isCheck)
	q.unknown = q.Source.Statement(q.loop).PartlyGuarded
	for _, guard := range guards {
		q.conjuncts(guard, func(t test) {
			if t.e = q.rename(t.e); t.e != expr.None && (q.exact || q.within(q.leaves, t.e) != expr.None) {
				q.leaves = q.appendLeaves(q.leaves, t.e)
			} else {
				q.unknown = true
			}
		})
	}
	q.hasty, q.tries = true, 0 // the rest mostly shorten the formula, and there may be many
	subjects := q.subjects()
	for branch := range q.Source.Above(q.loop) {
		isGiven := !slices.Contains(guards, branch) && (q.Source.Precedes(branch, q.loop) || q.isCheck(branch))
		if isGiven && len(q.given) >= maxGiven || q.endsCountedLoop(branch) {
			continue
		}
		var tests []test
		q.conjuncts(branch, func(t test) {
			if isGiven && (t.e == expr.None || !q.x.Any(t.e, func(part expr.Expr) bool { return subjects[q.subject(part)] })) {
				return
			}
			if t.e = q.within(q.leaves, t.e); t.e != expr.None {
				t.mayGuard = isGiven && !q.isCheck(branch) && q.Source.MayGuard(branch, q.loop)
				tests = append(tests, t)
			}
		})
		if isGiven {
			q.given = append(tests, q.given...)
		} else {
			q.guards = append(tests, q.guards...)
		}
	}
	q.readOuterLoops()
}

// subject returns what a part of an expression is about: itself if it is a leaf, or the iterations of its loop.
func (n *namer) subject(part expr.Expr) expr.Expr {
	switch x := n.x; {
	case x.Kind(part) == expr.AddRec:
		return x.AddRec(x.Loop(part), x.Int(0, 1), x.Int(1, 1))
	case len(x.Args(part)) == 0 && x.Kind(part) != expr.Constant:
		return part
	}
	return expr.None
}

// subjects returns those of the question's terms. A test that has none of them is not worth renaming.
func (q *question) subjects() map[expr.Expr]bool {
	found := map[expr.Expr]bool{}
	for _, leaf := range q.leaves {
		q.x.Any(q.names[leaf].value, func(part expr.Expr) bool {
			found[q.subject(part)] = true
			return false
		})
	}
	delete(found, expr.None)
	return found
}

// endsCountedLoop reports whether a branch is the one way out of an earlier loop, whose count says all that it can.
func (q *question) endsCountedLoop(b source.Branch) bool {
	g := q.scev.G
	l := g.LoopOfValue(b.At)
	return l != flow.NoLoop && !g.Contains(l, q.loop) && len(g.Exits(l)) == 1 && q.scev.Count(l).Exact != expr.None
}

// assume adds conditions that the formula may take to hold.
func (q *question) assume(conditions []expr.Expr) {
	for _, condition := range conditions {
		if e := q.within(q.leaves, condition); e != expr.None {
			q.given = append(q.given, test{e: e, at: q.scope.At})
		}
	}
}

// isCheck reports whether the other way of a branch above the loop is a panic or the like.
func (q *question) isCheck(b source.Branch) bool {
	_, yes, other := q.f.CondBr(b.At)
	if !b.Taken {
		other = yes
	}
	return q.aborts(flow.Edge{From: q.f.BlockOf(b.At), To: other}, q.loop)
}

// readOuterLoops adds what the test of a rotated loop around this one would have shown, had it stayed at the top.
func (q *question) readOuterLoops() {
	g, x := q.scev.G, q.x
	for l, n := g.Parent(q.loop), 0; l != flow.NoLoop && n < maxOuterLoops; l, n = g.Parent(l), n+1 {
		if most := q.scev.StrictCount(l).Max; most != expr.None && x.Kind(most) != expr.Constant && q.Source.Statement(l).Test == 0 {
			iteration := x.AddRec(l, x.Int(0, x.Bits(most)), x.Int(1, x.Bits(most)))
			if e := q.within(q.leaves, x.ICmp(ir.ULE, iteration, most)); e != expr.None {
				q.given = append(q.given, test{e: e, at: q.scope.At})
			}
		}
	}
}

func (q *question) conjuncts(branch source.Branch, yield func(test)) {
	cond, _, _ := q.f.CondBr(branch.At)
	q.scev.B.Conjuncts(cond, branch.Taken, q.scev.G.LoopOfValue(branch.At), func(part ir.Value, want bool) {
		e := q.evolution(part)
		if e != expr.None && !want {
			e = q.x.Not(e)
		}
		yield(test{e: e, cond: part, at: branch.At})
	})
}

// answer lifts the question, measuring pointers from an anchor.
func (q *question) answer(anchor expr.Expr) (p poly.Poly, ok bool) {
	top := q.f.FirstNonPhi(q.scev.G.Header(q.loop))
	q.findThreadedGuards(anchor, top)
	l := q.lifter(q.leaves, anchor, top)
	if len(q.guards) > 0 || q.unknown {
		l.known = 0
	}
	if g := q.scev.G; len(q.guards) > 0 && !q.unknown && g.LoopOfValue(q.guards[0].at) == g.Parent(q.loop) {
		l.known = q.guards[0].at
	}
	budget := fuel
	if !q.Source.HasLines() {
		budget = -1 // intervals are quick, and enough for the IR's names
	}
	l.meter.Run(budget, func() {
		if p, ok = q.lift(l, top); ok {
			p, ok = l.withoutAnchors(p)
		}
	})
	return p, ok
}

func (q *question) lift(l *lifter, top ir.Value) (poly.Poly, bool) {
	var given, entered poly.Facts
	unknown := q.unknown
	read := func(t test, facts poly.Facts) (poly.Facts, poly.Facts, bool) {
		facts = l.promised(t.cond, t.at, facts)
		passes, ok := l.condition(t.e, t.at, facts)
		return facts, passes, ok
	}
	for _, t := range q.given {
		if facts, passes, ok := read(t, given); ok {
			given = facts.With(passes...).Sharpened()
		}
	}
	inside := given
	var doubts []doubt
	for i, t := range q.guards {
		facts, passes, ok := read(t, inside)
		if i == 0 {
			given = facts
		}
		if ok && q.isDoubtful(t) && !q.followsFromFirstTest(l, t, doubt{facts, passes}) {
			doubts = append(doubts, doubt{facts, passes})
		}
		if ok {
			inside, entered = facts.With(passes...).Sharpened(), entered.With(passes...)
		}
		unknown = unknown || !ok && q.isGuard(t)
	}
	if q.Source.HasLines() {
		for _, cond := range q.firstTests() {
			inside = l.promised(cond, top, inside)
		}
		inside = inside.With(l.mustFail(top, inside)...)
	}
	if len(q.guards) == 0 && !unknown {
		given = inside
	}
	least, ok := q.least(l, top, inside)
	if !ok || unknown && q.exact {
		return least, false
	}
	outside := poly.Int(int64(q.Source.Statement(q.loop).Slack)) // how often the body may begin if a guard fails
	if slices.ContainsFunc(doubts, func(d doubt) bool { return !d.isSettledBy(inside.Shortest(least, q.Name)) }) {
		if outside, q.doubted = poly.Int(1), true; q.exact {
			return least, false
		}
	}
	if unknown { // there the formula may be anything
		if q.hasDoubtfulGuard() {
			outside = poly.Int(1)
		}
		least = given.Max(least, outside)
	}
	if q.Source.HasLines() {
		return given.Defined(given.Shortest(given.If(entered, least, outside), q.Name)), true
	}
	return least, true
}

// least lifts the limits and takes their minimum.
func (q *question) least(l *lifter, top ir.Value, facts poly.Facts) (least poly.Poly, found bool) {
	for i, t := range q.limits {
		if t.unless != expr.None {
			if void, ok := l.condition(q.within(q.leaves, t.unless), top, facts); !ok || !facts.Excludes(void) {
				continue
			}
		}
		p, ok := l.number(t.count, q.originals[i], top, facts)
		if !ok || !q.exact && !(poly.Sum{{Value: p}}).Useful() && p.Degree() > 0 {
			if q.exact {
				return p, false
			}
			continue
		}
		if q.originals[i] == q.scev.Count(q.loop).Exact && p.Wraps() && q.Source.HasLines() {
			p = facts.With(l.countersFit(p, top, facts)...).Simplified(p)
		}
		if p = p.Plus(int64(t.more)); found {
			p = facts.Min(least, p)
		}
		least, found = p, true
	}
	return least, found
}

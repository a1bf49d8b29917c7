package smt

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/interp"
)

// A statement is a formula with a title: a goal's is for people, and a guess's is its key.
type statement struct {
	title string
	formula
}

// A stage is one step of an induction.
type stage struct {
	link     *link     // nil for the end
	assumed  []formula // what the original's being defined adds from here on
	ahead    formula   // the loops that come later are in their first iteration
	goals    []statement
	guesses  []statement
	shown    []formula // what later stages may assume besides the goals
	obstacle string    // it fails without a question
}

func formulas(statements []statement) []formula {
	all := make([]formula, len(statements))
	for i, s := range statements {
		all[i] = s.formula
	}
	return all
}

func texts(fs []formula) []string {
	all := make([]string, len(fs))
	for i, f := range fs {
		all[i] = string(f)
	}
	return all
}

func (p *induction) counterOf(k *link) number {
	if _, known := p.counters[k]; !known {
		p.counters[k] = p.counter(p.counterBits, "iterations")
	}
	return p.counters[k]
}

// changes reports whether either of two loops does something.
func (p *induction) changes(k *link, does func(census) bool) bool {
	for side, l := range k.loops {
		if l != flow.NoLoop && does(censusOf(p.subjects[side], l)) {
			return true
		}
	}
	return false
}

// A planner turns the cuts of two executions into stages.
type planner struct {
	*induction
	used    [2]int // guarantees that are part of a stage already
	entered map[*link]bool
}

// build runs both functions with the guesses that still stand, or says why it cannot.
func (p *induction) build() string {
	fresh := newScript(p.bitVectors)
	fresh.linear, fresh.abstracted = p.linear, p.abstracted
	p.script, p.stages = fresh, nil
	p.cuts, p.counters, p.axioms, p.poisoned = map[*link][]*cut{}, map[*link]number{}, map[formula]bool{}, map[string]formula{}
	for side, subject := range p.subjects {
		if p.runs[side] = execute(p.script, subject, p, side); p.runs[side].obstacle != "" {
			return p.runs[side].obstacle
		}
	}
	plan := &planner{induction: p, entered: map[*link]bool{}}
	plan.loops(p.links)
	plan.end()
	return ""
}

// open begins a stage, which takes in the guarantees of both functions up to some points.
func (p *planner) open(k *link, upTo [2]int) *stage {
	s := &stage{link: k, ahead: truth}
	for ; p.used[original] < upTo[original]; p.used[original]++ {
		s.assumed = append(s.assumed, p.runs[original].guarantees[p.used[original]].formula)
	}
	for e := p.runs[replacement]; p.used[replacement] < upTo[replacement]; p.used[replacement]++ {
		g := e.guarantees[p.used[replacement]]
		s.goals = append(s.goals, statement{e.f.BlockRef(g.block) + " has no undefined behaviour", g.formula})
	}
	for l := range flow.Loop(p.subjects[original].G.NumLoops()) {
		if later := p.linkOf[original][l+1]; !p.entered[later] {
			c := p.cuts[later][0]
			s.ahead = p.and(s.ahead, p.equal(c.now.k, small(0)), c.given)
		}
	}
	p.stages = append(p.stages, s)
	return s
}

func (p *planner) loops(links []*link) {
	for _, k := range links {
		cuts := p.cuts[k]
		var guesses []guess
		var first, now, next [2]*visit
		var begin, end [2]int
		for _, c := range cuts {
			side := c.side
			first[side], now[side], next[side], begin[side], end[side] = &c.first, &c.now, &c.next, c.begin, c.end
			guesses = append(guesses, c.guesses...)
		}
		if k.isPair() {
			guesses = append(guesses, p.relate(cuts[original], cuts[replacement])...)
		}
		entry := p.open(k, [2]int{end[original], begin[replacement]})
		p.step(entry, cuts, guesses, first, " is entered")
		p.entered[k] = true
		for _, c := range cuts {
			entry.shown = append(entry.shown, c.given)
		}
		for _, g := range guesses {
			entry.shown = append(entry.shown, p.implies(cuts[0].now.when, g.holds(now)))
		}
		p.loops(k.inner)
		repeat := p.open(k, end)
		p.step(repeat, cuts, guesses, next, " repeats")
		repeat.obstacle = p.endless(cuts, slices.ContainsFunc(guesses, func(g guess) bool { return g.bounds }))
		for _, c := range cuts { // what comes later comes after the last iteration
			repeat.shown = append(repeat.shown, p.not(c.next.when))
		}
	}
}

// step states that two loops make a visit together, in the state that the cut stands for.
func (p *planner) step(s *stage, cuts []*cut, guesses []guess, at [2]*visit, what string) {
	c := cuts[len(cuts)-1]
	when := at[cuts[0].side].when
	if s.link.isPair() {
		a, b, title := at[original], at[replacement], c.f.BlockRef(c.g.Header(c.loop))+what
		s.goals = append(s.goals, statement{title + " when the original's loop does", p.iff(a.when, b.when)})
		// Even a loop without calls needs this, since it may never end, and so never come to the comparison at the end.
		s.goals = append(s.goals, statement{title + " after the same calls", p.implies(when, p.equal(a.world, b.world))})
		if c.now.memory.text != c.first.memory.text {
			s.goals = append(s.goals, statement{title + " with the same memory", p.implies(when, p.equal(a.memory, b.memory))})
		}
	}
	for _, g := range guesses {
		if f := p.implies(when, g.holds(at)); f != truth {
			s.guesses = append(s.guesses, statement{g.key, f})
		}
	}
}

// endless says how going on for ever might set two loops apart, unless they are bounded.
func (p *planner) endless(cuts []*cut, bounded bool) string {
	c := cuts[len(cuts)-1]
	header := c.f.BlockRef(c.g.Header(c.loop))
	switch {
	case bounded:
	case len(cuts) == 1 && (c.side == replacement || !mustEnd(c.f, c.g, c.loop)):
		return header + " has no partner, and is not known to end"
	case len(cuts) == 2 && interp.MustProgress(c.f, c.g, c.loop) && !interp.MustProgress(cuts[0].f, cuts[0].g, cuts[0].loop):
		return header + " promises to end, and the original's loop does not"
	}
	return ""
}

func (p *planner) end() {
	s := p.open(nil, [2]int{len(p.runs[original].guarantees), len(p.runs[replacement].guarantees)})
	a, b := p.runs[original].ending(), p.runs[replacement].ending()
	returns, stops := a.returned.when, a.stopped.when
	f := p.subjects[original].F
	s.goals = append(s.goals,
		statement{"both return, or neither", p.iff(returns, b.returned.when)},
		statement{"both make the same calls", p.implies(returns, p.equal(a.returned.world, b.returned.world))},
		statement{"both end in the same call", p.implies(stops, p.and(b.stopped.when, p.equal(a.stopped.world, b.stopped.world)))},
		statement{"both leave the same memory", p.implies(returns, p.equal(a.returned.memory, b.returned.memory))},
		statement{"both give the same result", p.implies(returns, p.refines(a.returned.values[0].orZero(), b.returned.values[0].orZero(), widthOfType(f, f.ResultType())))})
}

// orZero turns the zero datum, which a path that brings no value has, into a valid one.
func (d datum) orZero() datum {
	if d.poison == "" {
		d.poison = falsehood
	}
	return d
}

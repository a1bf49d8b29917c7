package smt

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/claim"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev"
)

// A goal is a formula that must hold wherever the path has got to. Its proof may use the invariants of the loops whose
// headers come before a block index, and the guarantees of the blocks up to the end of a loop.
type goal struct {
	title  string
	loop   flow.Loop
	before int
	build  func(*model) formula
}

// goalsOf returns what has to be shown for a claim.
func (p *prover) goalsOf(c *claim.Claim) []goal {
	goals := []goal{{p.Describe(c), c.Loop, p.endOf(c.Loop), func(m *model) formula { return p.statement(m.now(p.X, c.Loop), c) }}}
	if c.Kind <= claim.Maximum && len(c.Given) == 0 && !p.mustEnd(c.Loop) {
		goals = append(goals, goal{p.F.BlockRef(p.G.Header(c.Loop)) + " ends", c.Loop, p.endOf(c.Loop), func(m *model) formula {
			_, repeats := m.upcoming(p.X, c.Loop, true)
			return m.implies(repeats, m.fits(m.iteration[c.Loop], m.counterBits, false))
		}})
	}
	return goals
}

func (p *prover) endOf(l flow.Loop) int { return p.G.Index(p.G.Header(l)) + len(p.G.Blocks(l)) }

// bound returns an invariant that bounds l's iterations, or nil.
func (p *prover) bound(l flow.Loop) *invariant {
	for _, inv := range p.invariants {
		if inv.loop == l && inv.bounds && !inv.dropped {
			return inv
		}
	}
	return nil
}

// mustEnd reports whether it is undefined behaviour for l to go on for ever.
func (p *prover) mustEnd(l flow.Loop) bool {
	if p.F.Attrs().Has(ir.WillReturn) {
		return true
	}
	for _, b := range p.G.Blocks(l) {
		for v := range p.F.Instrs(b) {
			if p.F.Effects(v).Any(ir.Synchronizes) {
				return false
			}
		}
	}
	return interp.MustProgress(p.F, p.G, l)
}

func (p *prover) statement(s *state, c *claim.Claim) formula {
	if c.Kind == claim.NoWrap {
		return s.implies(s.and(s.reached[c.At], p.heldBefore(s, c), p.innerLoopsEnd(s, c)), s.staysWithin(c.Expr, c.Flags))
	}
	left := falsehood
	for _, exit := range p.G.Exits(c.Loop) {
		if c.Kind != claim.ExitValue || p.Covers(c, exit) {
			left = s.or(left, s.edges[exit])
		}
	}
	switch c.Kind {
	case claim.Count:
		exact := s.and(s.not(s.eval(c.Expr).poison), s.equal(s.k, s.read(c.Expr, false)))
		return s.implies(s.and(left, s.all(c.Given)), exact)
	case claim.Maximum:
		return s.implies(left, s.boundedBy(c.Expr))
	default:
		return s.implies(left, s.describes(c.Expr, c.Value))
	}
}

// heldBefore is the induction hypothesis for a no-wrap fact that every iteration passes.
func (p *prover) heldBefore(s *state, c *claim.Claim) formula {
	if c.At != p.F.FirstNonPhi(p.G.Header(c.Loop)) {
		return truth
	}
	return s.or(s.first(), s.previous().staysWithin(c.Expr, c.Flags))
}

// innerLoopsEnd says that the path describes the last iteration of each later loop that is known to have one. What
// would be undefined behind such a loop then counts too.
func (p *prover) innerLoopsEnd(s *state, c *claim.Claim) formula {
	all := truth
	for l := c.Loop + 1; int(l) <= p.G.NumLoops() && p.G.Contains(c.Loop, l); l++ {
		if p.G.Index(p.G.Header(l)) > p.G.Index(p.F.BlockOf(c.At)) && (p.mustEnd(l) || p.bound(l) != nil) {
			_, repeats := s.upcoming(p.X, l, true)
			all = s.and(all, s.not(repeats))
		}
	}
	return all
}

func (s *state) all(conditions []expr.Expr) formula {
	all := truth
	for _, condition := range conditions {
		all = s.and(all, s.not(s.eval(condition).poison), s.isSet(s.eval(condition).number))
	}
	return all
}

func (s *state) first() formula { return s.equal(s.k, small(0)) }

func (s *state) boundedBy(most expr.Expr) formula {
	return s.or(s.first(), s.and(s.not(s.eval(most).poison), s.atMost(s.k, s.read(most, false))))
}

// describes says that v is poison or equals e.
func (s *state) describes(e expr.Expr, v ir.Value) formula {
	actual, claimed := s.valueOf(v), s.eval(e)
	return s.or(actual.poison, s.and(s.not(claimed.poison), s.same(actual.number, claimed.number, s.bits(v))))
}

// staysWithin states a no-wrap fact of a recurrence.
func (s *state) staysWithin(rec expr.Expr, flag scev.Flags) formula {
	bits, signed := s.x.Bits(rec), flag == scev.NSW
	var exact number
	switch start := s.read(s.x.Start(rec), signed); {
	case len(s.x.Args(rec)) > 2: // the step may itself wrap, so only the last addition is in question
		before := s.previous()
		exact = s.choose(s.first(), start, s.add(before.read(rec, signed), before.read(s.x.Step(rec), signed)))
	case flag == scev.NW:
		exact = s.magnitude(s.travelled(rec, true))
	case flag == scev.NoUnderflow:
		fall := s.wrap(s.sub(small(0), s.eval(s.x.Step(rec)).number), bits, false)
		exact = s.sub(start, s.mul(s.iterationOf(rec), fall))
	default:
		exact = s.add(start, s.travelled(rec, signed))
	}
	return s.or(s.eval(rec).poison, s.inside(exact, apint.Domain(bits, signed)))
}

package smt

import (
	"slices"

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
	rests  []*invariant // those that build itself relies on
}

// goalsOf returns what has to be shown for a claim.
func (p *prover) goalsOf(c *claim.Claim) []goal {
	stated := goal{title: p.Describe(c), loop: c.Loop, before: p.endOf(c.Loop)}
	ends := stated
	switch c.Kind {
	case claim.Descent:
		stated.build = func(m *model) formula { return p.descends(m, c) }
		return []goal{stated}
	case claim.Relation:
		stated.build = func(m *model) formula { return m.implies(m.reached[c.At], m.now(p.X, c.Loop).related(c)) }
		return []goal{stated}
	case claim.NoWrap:
		var ending []flow.Loop
		ending, stated.rests = p.endingLoops(c)
		stated.build = func(m *model) formula { return p.noWrap(m.now(p.X, c.Loop), c, ending) }
		return []goal{stated}
	default:
	}
	stated.build = func(m *model) formula { return p.onLeaving(m.now(p.X, c.Loop), c) }
	if c.Kind > claim.Maximum || len(c.Given) > 0 || mustEnd(p.F, p.G, c.Loop) {
		return []goal{stated}
	}
	ends.title = p.F.BlockRef(p.G.Header(c.Loop)) + " ends"
	ends.build = func(m *model) formula {
		_, repeats := m.upcoming(p.X, c.Loop, true)
		return m.implies(repeats, m.fits(m.iteration[c.Loop], m.counterBits, false))
	}
	return []goal{stated, ends}
}

func (p *prover) endOf(l flow.Loop) int { return p.G.Index(p.G.Header(l)) + len(p.G.Blocks(l)) }

// endingLoops returns the inner loops after a claim's place that are known to end, and the invariants that show it.
func (p *prover) endingLoops(c *claim.Claim) (loops []flow.Loop, bounds []*invariant) {
	for l := c.Loop + 1; int(l) <= p.G.NumLoops() && p.G.Contains(c.Loop, l); l++ {
		i := slices.IndexFunc(p.invariants, func(inv *invariant) bool { return inv.loop == l && inv.bounds && !inv.dropped })
		switch {
		case p.G.Index(p.G.Header(l)) <= p.G.Index(p.F.BlockOf(c.At)):
		case mustEnd(p.F, p.G, l):
			loops = append(loops, l)
		case i >= 0:
			loops, bounds = append(loops, l), append(bounds, p.invariants[i])
		}
	}
	return loops, bounds
}

// mustEnd reports whether it is undefined behaviour for l to go on for ever.
func mustEnd(f *ir.Func, g *flow.Graph, l flow.Loop) bool {
	if f.Attrs().Has(ir.WillReturn) {
		return true
	}
	for _, b := range g.Blocks(l) {
		for v := range f.Instrs(b) {
			effects := f.Effects(v)
			callsOut := f.Op(v).IsCall() && f.Intrinsic(v) == ir.NotIntrinsic && effects.Any(ir.Writes)
			if callsOut || effects.Any(ir.Synchronizes) {
				return false
			}
		}
	}
	return interp.MustProgress(f, g, l)
}

func (p *prover) onLeaving(s *state, c *claim.Claim) formula {
	left := falsehood
	for _, exit := range p.G.Exits(c.Loop) {
		if c.Kind != claim.ExitValue || p.Covers(c, exit) {
			left = s.or(left, s.edges[exit])
		}
	}
	switch c.Kind {
	case claim.Count:
		defined := s.not(s.eval(c.Expr).poison)
		for _, step := range p.Divisors(c.Expr) {
			defined = s.or(defined, s.and(s.first(), s.eval(step).poison))
		}
		exact := s.and(defined, s.equal(s.k, s.read(c.Expr, false)))
		return s.implies(s.and(left, s.all(c.Given)), exact)
	case claim.Maximum:
		return s.implies(left, s.boundedBy(c.Expr))
	default:
		return s.implies(left, s.describes(c.Expr, c.Value))
	}
}

// noWrap states a no-wrap fact. If every iteration passes its place, the proof may assume it of the iteration before.
// The path describes the last iteration of each ending loop, so what would be undefined behind that loop counts too.
func (p *prover) noWrap(s *state, c *claim.Claim, ending []flow.Loop) formula {
	given := s.reached[c.At]
	if c.At == p.F.FirstNonPhi(p.G.Header(c.Loop)) {
		given = s.and(given, s.or(s.first(), s.previous().staysWithin(c.Expr, c.Flags)))
	}
	for _, l := range ending {
		_, repeats := s.upcoming(p.X, l, true)
		given = s.and(given, s.not(repeats))
	}
	return s.implies(given, s.staysWithin(c.Expr, c.Flags))
}

func (s *state) related(c *claim.Claim) formula {
	a, b := s.eval(c.Expr), s.eval(c.Other)
	return s.or(a.poison, b.poison, s.compare(c.Pred, a.number, b.number, s.x.Bits(c.Expr)))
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

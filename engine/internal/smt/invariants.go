package smt

import (
	"fmt"

	"scevscript/engine/internal/claim"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev"
)

// An invariant is a guess at what holds whenever a loop's header is reached. The analysis suggests most of them, but
// none is believed until it is proved.
type invariant struct {
	title   string
	loop    flow.Loop
	phi     ir.Value // it matters only to queries that mention this, or if none, the loop's iteration
	holds   func(*state) formula
	given   bool // true by the meaning of a phi, and so in need of no proof
	bounds  bool // it shows that the loop ends
	dropped bool
	proofs  []*query
}

// induction returns the two halves of an invariant's induction.
func (p *prover) induction(inv *invariant) []goal {
	half := func(next bool) func(*model) formula {
		return func(m *model) formula {
			s, arrives := m.upcoming(p.X, inv.loop, next)
			return m.implies(arrives, inv.holds(s))
		}
	}
	return []goal{
		{title: "on entry, " + inv.title, loop: inv.loop, before: p.G.Index(p.G.Header(inv.loop)), build: half(false)},
		{title: "after a backedge, " + inv.title, loop: inv.loop, before: p.endOf(inv.loop), build: half(true)},
	}
}

func (p *prover) guess(l flow.Loop, phi ir.Value, title string, holds func(*state) formula) *invariant {
	p.invariants = append(p.invariants, &invariant{title: title, loop: l, phi: phi, holds: holds})
	return p.invariants[len(p.invariants)-1]
}

func (p *prover) guessInvariants(a *scev.Analysis) {
	for l := flow.Loop(1); int(l) <= p.G.NumLoops(); l++ {
		for phi := range p.F.Phis(p.G.Header(l)) {
			if bitsOf(p.F, phi) > 0 {
				p.guessAboutPhi(a, l, phi)
			}
		}
		p.guessAboutExits(a, l)
		for i := range p.Claims {
			if c := &p.Claims[i]; c.Loop == l && c.Kind == claim.Descent {
				p.guessAboutDescent(c)
			}
			if c := &p.Claims[i]; c.Loop == l && c.Kind <= claim.Maximum && p.obstacle(c) == "" {
				p.guess(l, 0, "the backedges so far are within: "+p.Describe(c), func(s *state) formula {
					return s.implies(s.all(c.Given), s.boundedBy(c.Expr))
				}).bounds = len(c.Given) == 0
				p.guessRemaining(a, c)
			}
		}
	}
}

// guessAboutExits remembers that earlier iterations took no exit.
func (p *prover) guessAboutExits(a *scev.Analysis, l flow.Loop) {
	for _, exit := range p.G.Exits(l) {
		condition, ifTrue, _ := p.F.CondBr(p.F.Terminator(exit.From))
		if condition == 0 {
			continue
		}
		stays := a.Of(condition)
		if !p.isHeaderState(stays, l) || p.X.Any(stays, func(e expr.Expr) bool { return p.G.LoopOfValue(p.X.Value(e)) == l }) {
			continue
		}
		if ifTrue == exit.To {
			stays = p.X.Not(stays)
		}
		p.guess(l, 0, "the previous iteration had "+p.X.String(stays), func(s *state) formula {
			return s.or(s.first(), s.previous().all([]expr.Expr{stays}))
		})
		if count := a.Count(l).Exact; mustEnd(p.F, p.G, l) && p.isHeaderState(count, l) {
			// Such a loop may pass its count, if it then never ends. This shows that one which does end has not.
			p.guess(l, 0, "the counted iteration, if it is past, had "+p.X.String(stays), func(s *state) formula {
				counted := s.now(p.X, l)
				counted.k = s.read(count, false)
				return s.or(s.eval(count).poison, s.atMost(s.k, counted.k), counted.all([]expr.Expr{stays}))
			})
		}
	}
}

func (s *state) initial(phi ir.Value) value {
	return s.incoming(phi, s.model.sources(s.g.Header(s.loop), false))
}

func (p *prover) guessAboutPhi(a *scev.Analysis, l flow.Loop, phi ir.Value) {
	name, e, bits := p.F.Ref(phi), a.Of(phi), bitsOf(p.F, phi)
	p.guess(l, phi, name+" has its initial value in the first iteration", func(s *state) formula {
		now, initial := s.valueOf(phi), s.initial(phi)
		same := s.and(s.not(now.poison), s.same(now.number, initial.number, bits))
		return s.implies(s.first(), s.either(initial.poison, now.poison, same))
	}).given = true
	p.guess(l, phi, name+" is not poison after the first iteration", func(s *state) formula {
		return s.or(s.first(), s.not(s.valueOf(phi).poison))
	})
	if p.X.Value(e) == phi || !p.isHeaderState(e, l) {
		p.guessAboutOpaquePhi(a, l, phi)
		return
	}
	p.guess(l, phi, fmt.Sprintf("%s is %s", name, p.X.String(e)), func(s *state) formula { return s.describes(e, phi) })
	if !p.X.IsAffine(e, l) {
		return
	}
	for _, reading := range []struct {
		title              string
		signed, signedStep bool
	}{{"signed", true, true}, {"unsigned", false, true}, {"unsigned, with an unsigned step,", false, false}} {
		if _, constant := p.X.Constant(p.X.Step(e)); constant && !reading.signedStep || reading.signed && p.X.IsPointer(e) {
			continue
		}
		p.guess(l, phi, fmt.Sprintf("%s read as %s has not wrapped", name, reading.title), func(s *state) formula {
			now := s.valueOf(phi)
			exact := s.add(s.read(p.X.Start(e), reading.signed), s.travelled(e, reading.signedStep))
			return s.or(now.poison, s.and(s.not(s.eval(e).poison), s.equal(s.wrap(now.number, bits, reading.signed), exact)))
		})
	}
}

// isHeaderState reports whether e is made only of l's phis and iteration and of what is known on entry.
func (p *prover) isHeaderState(e expr.Expr, l flow.Loop) bool {
	return p.inScope(e, p.F.FirstNonPhi(p.G.Header(l)))
}

func (p *prover) guessAboutOpaquePhi(a *scev.Analysis, l flow.Loop, phi ir.Value) {
	name, bits, r := p.F.Ref(phi), bitsOf(p.F, phi), a.Range(a.Of(phi))
	p.guess(l, phi, name+" is poison if it began so", func(s *state) formula {
		return s.implies(s.initial(phi).poison, s.valueOf(phi).poison)
	})
	if p.F.Type(phi).IsInt() {
		p.guess(l, phi, name+" is in its range", func(s *state) formula {
			now := s.valueOf(phi)
			return s.or(now.poison, s.and(s.inside(s.wrap(now.number, bits, false), r.U), s.inside(s.wrap(now.number, bits, true), r.S)))
		})
	}
	next := p.F.Incoming(phi, p.G.Latches(l)[0])
	op := p.F.Op(next)
	if op < ir.OpShl || op > ir.OpAShr || p.F.Arg(next, 0) != phi {
		return
	}
	if places, ok := p.F.Int64(p.F.Arg(next, 1)); ok && places > 0 {
		p.guess(l, phi, name+" is its initial value, shifted", func(s *state) formula {
			now, initial := s.valueOf(phi), s.wrap(s.initial(phi).number, bits, op == ir.OpAShr)
			return s.or(now.poison, s.same(now.number, s.shifted(initial, s.mul(s.k, small(int(places))), bits, op != ir.OpShl), bits))
		})
	}
}

// guessRemaining reads a count as a formula in the initial values of phis that are no recurrences. With their current
// values in it instead, it should give what remains of the count.
func (p *prover) guessRemaining(a *scev.Analysis, c *claim.Claim) {
	header, entering := p.G.Header(c.Loop), p.G.Entering(c.Loop)
	for phi := range p.F.Phis(header) {
		if entering == 0 || bitsOf(p.F, phi) == 0 || p.X.Value(a.Of(phi)) != phi {
			continue
		}
		start := a.OfAt(p.F.Incoming(phi, entering), entering)
		if p.X.Kind(start) == expr.Constant || !p.X.Contains(c.Expr, start) {
			continue
		}
		p.guess(c.Loop, phi, "the same formula in "+p.F.Ref(phi)+" counts what remains: "+p.Describe(c), func(s *state) formula {
			later := *s
			later.known = map[expr.Expr]value{start: s.valueOf(phi)}
			total, claimed := s.add(s.k, later.read(c.Expr, false)), s.read(c.Expr, false)
			agrees := s.atMost(total, claimed)
			if c.Kind == claim.Count {
				agrees = s.equal(total, claimed)
			}
			return s.or(later.eval(c.Expr).poison, s.eval(c.Expr).poison, agrees)
		})
	}
}

package smt

import (
	"maps"

	"scevscript/engine/internal/claim"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/paths"
)

// descends states that a measure is not negative in an iteration that goes round, and has fallen in the next if that
// goes round too.
func (p *prover) descends(m *model, c *claim.Claim) formula {
	d := c.Descent
	_, repeats := m.upcoming(p.X, c.Loop, true)
	now, poison := m.measure(d.Measure)
	later := m.again(c.Loop, repeats)
	_, repeatsAgain := later.upcoming(p.X, c.Loop, true)
	next, poisonLater := later.measure(d.Measure)
	for _, g := range later.guarantees {
		repeatsAgain = m.and(repeatsAgain, g.formula)
	}
	falls := m.atMost(m.mul(next, small(int(d.Next))), m.add(m.mul(now, small(int(d.Now))), literal(d.Plus)))
	return m.or(poison, m.and(m.implies(repeats, m.atMost(small(0), now)), m.or(poisonLater, m.implies(repeatsAgain, falls))))
}

func (m *model) measure(of paths.Measure) (sum number, poison formula) {
	sum, poison = small(0), falsehood
	for _, term := range of.Terms {
		v := m.of(term.Value)
		sum, poison = m.add(sum, m.mul(m.wrap(v.number, m.bits(term.Value), term.Signed), small(int(term.Factor)))), m.or(poison, v.poison)
	}
	if of.Modular {
		sum = m.wrap(sum, m.bits(of.Terms[0].Value), false)
	}
	return m.add(sum, literal(of.Constant)), poison
}

// again returns a model of the iteration of l after the one that m describes, on the paths that lead there.
func (m *model) again(l flow.Loop, repeats formula) *model {
	next := emptyModel(m.script, m.f, m.g)
	next.counterBits, next.values, next.objects, next.running = m.counterBits, maps.Clone(m.values), maps.Clone(m.objects), repeats
	next.repeated = l
	copy(next.iteration, m.iteration)
	maps.DeleteFunc(next.objects, func(root ir.Value, _ extent) bool { return m.g.InLoop(l, m.f.BlockOf(root)) })
	header := m.g.Header(l)
	for phi := range m.f.Phis(header) {
		next.record(phi, func(ir.Value) value { return m.incoming(phi, m.sources(header, true)) })
	}
	for _, b := range m.g.Blocks(l) {
		if next.block = b; b != header {
			next.enter(b)
		}
		next.run(b)
	}
	return next
}

// guessAboutDescent adds the ranges that the analysis has found for the phis of a measure's loop.
func (p *prover) guessAboutDescent(c *claim.Claim) {
	for _, known := range c.Descent.Invariants {
		p.guess(c.Loop, known.Phi, p.F.Ref(known.Phi)+" is in the range that its measure needs", func(s *state) formula {
			now := s.valueOf(known.Phi)
			return s.or(now.poison, s.inside(s.wrap(now.number, s.bits(known.Phi), known.Signed), known.Within))
		})
	}
}

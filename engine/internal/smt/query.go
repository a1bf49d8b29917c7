package smt

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// An approach is one way to put a goal to the solver. Leaving guarantees out is always sound, and often much quicker.
type approach struct{ bitVectors, controlOnly bool }

// A query asks for a path on which a goal fails. The answer unsat proves the goal.
type query struct {
	model *model
	text  string // without the final (check-sat)
	cone  cone
	uses  []*invariant
	loose bool // the answer sat may be an artefact of the theory
}

func (p *prover) modelFor(bitVectors bool) *model {
	if p.models[bitVectors] == nil {
		p.models[bitVectors] = newModel(p.F, p.G, bitVectors, p.counterBits)
	}
	return p.models[bitVectors]
}

// pose writes the query for a goal, with further assertions if it is to give a particular kind of counterexample.
func (p *prover) pose(g goal, how approach, extra ...formula) *query {
	m := p.modelFor(how.bitVectors)
	q := &query{model: m, cone: cone{}}
	var assertions strings.Builder
	assert := func(f formula, why string) {
		m.extend(q.cone, string(f))
		fmt.Fprintf(&assertions, "(assert %s) ; %s\n", f, comment(why))
	}
	for _, known := range m.guarantees {
		if p.G.Index(known.block) < p.endOf(g.loop) && (known.control || !how.controlOnly) {
			assert(known.formula, "no undefined behaviour in "+p.F.BlockRef(known.block))
		}
	}
	for _, condition := range p.Assumed {
		if p.inScope(condition, p.F.First(p.F.Entry())) {
			met := m.now(p.X, 0).eval(condition)
			assert(m.or(met.poison, m.isSet(met.number)), "what every caller passes")
		}
	}
	for _, f := range extra {
		assert(f, "a run that is easy to repeat")
	}
	assert(m.not(g.build(m)), "the goal fails")
	for used := -1; used != len(q.uses); {
		used = len(q.uses)
		for _, inv := range p.invariants {
			if header := p.G.Header(inv.loop); p.G.Index(header) < g.before && q.needs(inv) {
				q.uses = append(q.uses, inv)
				assert(m.implies(m.reached[p.F.FirstNonPhi(header)], inv.holds(m.now(p.X, inv.loop))), inv.title)
			}
		}
	}
	q.uses = append(q.uses, g.rests...)
	var text strings.Builder
	fmt.Fprintf(&text, "; Goal: %s\n(set-logic %s)\n", comment(g.title), m.logic())
	for _, i := range slices.Sorted(maps.Keys(q.cone)) {
		text.WriteString(m.entries[i] + "\n")
		q.loose = q.loose || m.loose[i]
	}
	q.text = text.String() + assertions.String()
	return q
}

func (q *query) needs(inv *invariant) bool {
	if inv.dropped || slices.Contains(q.uses, inv) {
		return false
	}
	if inv.phi == 0 {
		return q.cone.has(q.model.iteration[inv.loop].text)
	}
	phi := q.model.of(inv.phi)
	return q.cone.has(phi.text) || q.cone.has(string(phi.poison))
}

// ask returns the solver's output. After an error it asks no more, and every answer is empty.
func (p *prover) ask(text string) string {
	answer, known := p.answers[text]
	if !known && p.err == nil {
		if p.err = p.ctx.Err(); p.err == nil {
			answer, p.err = p.solve(text)
		}
		if answer = strings.TrimSpace(answer); strings.Contains(answer, "(error") && !strings.Contains(text, "get-value") {
			p.err = fmt.Errorf("the solver rejects a query: %.200s", answer)
		}
		p.answers[text] = answer
	}
	return answer
}

// attempt returns a query that proves the goal, or else the fullest one and the solver's last word on it. Without a
// solver it returns the query that is likeliest to do.
func (p *prover) attempt(g goal) (q *query, answer string) {
	if p.solve == nil {
		return p.pose(g, approach{}), "unsat"
	}
	for _, how := range []approach{{controlOnly: true}, {}, {bitVectors: true, controlOnly: true}, {bitVectors: true}} {
		q = p.pose(g, how)
		answer = p.ask(q.text + "(check-sat)\n")
		if answer == "unsat" || answer == "sat" && !how.controlOnly && !q.loose {
			break
		}
	}
	return q, answer
}

// document joins some queries, after those for the invariants that they rest on.
func document(title string, queries []*query) string {
	seen := map[*invariant]bool{}
	for i := 0; i < len(queries); i++ {
		for _, inv := range queries[i].uses {
			if !seen[inv] {
				seen[inv] = true
				queries = append(queries, inv.proofs...)
			}
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "; Claim: %s\n; It is proved if every query below is unsat. The later ones prove, by induction over iterations,\n", comment(title))
	text.WriteString("; the invariants that the queries assume. Another answer does not refute it.\n")
	for _, q := range queries {
		text.WriteString("\n" + q.text + "(check-sat)\n(reset)\n")
	}
	return text.String()
}

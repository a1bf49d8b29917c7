package cost

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/nest"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/scev"
	"scevscript/engine/internal/source"
	"scevscript/engine/internal/terms"
)

// A body is one function whose cost is being worked out.
type body struct {
	*Analysis
	*node
	scev  *scev.Analysis
	terms *terms.Analysis
	entry *source.Scope
	nest  *nest.Analysis // its own, in whose formulas the function's inputs are terms

	variables map[string]*poly.Atom    // by the term's key
	inputs    map[expr.Expr]*poly.Atom // nil for a leaf that is none
	sites     map[ir.Block][]site
	begins    map[ir.Block]int64    // how many loop bodies each block begins
	leads     map[ir.Value]*ir.Func // the dearest target of each call that has been priced
}

func (a *Analysis) open(n *node) (*body, error) {
	evolution, err := a.program.Evolution(n.f)
	if err != nil {
		return nil, err
	}
	b := &body{
		Analysis: a, node: n, scev: evolution, terms: terms.Analyze(evolution),
		inputs:    map[expr.Expr]*poly.Atom{},
		variables: map[string]*poly.Atom{}, sites: map[ir.Block][]site{}, begins: map[ir.Block]int64{}, leads: map[ir.Value]*ir.Func{},
	}
	b.entry, b.nest = b.terms.Source.OnEntry(), nest.AnalyzeFor(evolution, nest.Client{Input: b.input, Result: b.result, Guess: b.walked})
	for _, call := range n.calls {
		block := n.f.BlockOf(call.call)
		b.sites[block] = append(b.sites[block], call)
	}
	for l := flow.Loop(1); int(l) <= evolution.G.NumLoops(); l++ {
		// Where it cannot be told which part is the body, every run of the header counts.
		if s := b.terms.Source.Statement(l); s.Slack == 0 && s.Body != 0 {
			b.begins[s.Body]++
		} else {
			b.begins[evolution.G.Header(l)]++
		}
	}
	return b, nil
}

// estimate works out one of the function's two costs.
func (b *body) estimate(m metric) Estimate {
	total := b.nest.Sum(func(block ir.Block) nest.Work {
		price := nest.Work{Bound: poly.Units(b.begins[block])}
		for _, call := range b.sites[block] {
			if price = price.Plus(b.price(call, m)); price.Why != "" {
				break
			}
		}
		return price
	})
	if total.Why == "" && total.Bound.Poly().Mentions(b.recursiveCall()) {
		total = b.solved(total)
	}
	e := Estimate{Why: total.Why, Chain: b.chain(total, m)}
	if e.Why == "" {
		e.bound = total.Bound
		e.Written, e.Named = b.written(total.Bound)
	}
	return e
}

// chain returns the loops and calls behind some work, here and in the callees.
func (b *body) chain(w nest.Work, m metric) (links []Link) {
	for _, l := range w.Loops {
		links = append(links, Link{In: b.f, Header: b.scev.G.Header(l)})
	}
	if w.Call == 0 {
		return links
	}
	i := slices.IndexFunc(b.calls, func(s site) bool { return s.call == w.Call })
	links = append(links, Link{In: b.f, Call: w.Call, Callee: b.calls[i].symbol})
	if target := b.leads[w.Call]; target != nil {
		if !b.calls[i].callback {
			links[len(links)-1].Callee = target.Global.Name
		}
		// If the callee has a bound and this function has none, it is this call that is at fault.
		if cost := b.nodes[target].cost; cost != nil && (w.Why == "" || cost.in(m).Why != "") {
			links = append(links, cost.in(m).Chain...)
		}
	}
	if extra := len(links) - maxChain; extra > 0 { // the two ends say the most
		links = slices.Delete(links, maxChain/2, maxChain/2+extra)
	}
	return links
}

package cost

import (
	"cmp"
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
	// In the formulas of these the function's inputs are terms. The wide one also has peaks, and nest is the one in use.
	nest, plain, wide *nest.Analysis
	metric            metric
	inCircle          bool // a call of any function of its component is priced as a recursive one

	variables map[string]*poly.Atom    // by the term's key
	inputs    map[expr.Expr]*poly.Atom // nil for a leaf that is none
	stored    map[*ir.Global]expr.Expr // nil until needed
	sites     map[ir.Block][]site
	begins    map[ir.Block]int64    // how many loop bodies each block begins
	leads     map[ir.Value]*ir.Func // the dearest target of each call that has been priced
	routines  map[ir.Value]string   // the name of the routine that a call has been priced as
}

// describe returns a body that knows only its own code.
func (a *Analysis) describe(n *node) (*body, error) {
	evolution, err := a.program.Evolution(n.f)
	if err != nil {
		return nil, err
	}
	return &body{Analysis: a, node: n, scev: evolution, terms: terms.Analyze(evolution)}, nil
}

// open returns a body that can be priced.
func (a *Analysis) open(n *node) (*body, error) {
	b, err := a.describe(n)
	if err != nil {
		return nil, err
	}
	evolution := b.scev
	b.inputs, b.variables = map[expr.Expr]*poly.Atom{}, map[string]*poly.Atom{}
	b.sites, b.begins, b.leads = map[ir.Block][]site{}, map[ir.Block]int64{}, map[ir.Value]*ir.Func{}
	b.entry, b.plain = b.terms.Source.OnEntry(), nest.AnalyzeFor(evolution, nest.Client{Input: b.input, Result: b.result, Guess: b.guess})
	b.nest, b.wide, b.routines = b.plain, b.plain.WithPeaks(b.peakOfRead), map[ir.Value]string{}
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

func (b *body) guess(l flow.Loop) (count poly.Poly, preferred, ok bool) {
	if b.metric == work {
		if count, preferred, ok = b.known(l); ok {
			return count, preferred, true
		}
	}
	if count, ok = b.walked(l); !ok && b.nest == b.wide {
		if count, ok = b.iterated(l); !ok {
			count, ok = b.drained(l)
		}
	}
	return count, false, ok
}

// costs works out the function's two estimates. The second is the first, unless a library or a peak has more to say.
func (b *body) costs(differs bool) (inSteps, inWork Estimate) {
	inSteps = b.estimate(steps)
	if inWork = inSteps; differs || b.hasOperations() {
		inWork = b.estimate(work)
	}
	if last := len(inWork.Chain) - 1; (inWork.Why == nest.VaryingCount || inWork.Why == nest.UnknownCount) && (last < 0 || inWork.Chain[last].In == b.f) {
		b.nest = b.wide
		inWork = b.estimate(work)
	}
	return inSteps, inWork
}

func (b *body) hasOperations() bool {
	for l := flow.Loop(1); int(l) <= b.scev.G.NumLoops(); l++ {
		if op, _ := b.operationOfLoop(l); op.routine != nil {
			return true
		}
	}
	return slices.ContainsFunc(b.calls, func(s site) bool { op, _ := b.operationOfCall(s); return op.routine != nil })
}

func (b *body) estimate(m metric) (e Estimate) {
	b.metric = m
	b.nest.Metered(func() {
		total := b.level(m)
		if total.Why == "" && total.Bound.Poly().Mentions(b.recursiveCall()) {
			total = b.solved(total)
		}
		e = b.estimateOf(total, m)
	})
	return e
}

// level returns the work of one call, in which a placeholder stands for that of each recursive call.
func (b *body) level(m metric) nest.Work {
	return b.nest.Sum(func(block ir.Block) nest.Work {
		price := nest.Work{Bound: poly.Units(b.begins[block])}
		for _, call := range b.sites[block] {
			if price = price.Plus(b.price(call, m)); price.Why != "" {
				break
			}
		}
		return price
	})
}

func (b *body) estimateOf(total nest.Work, m metric) Estimate {
	e := Estimate{Why: total.Why, Chain: b.chain(total, m)}
	if e.Why == "" {
		e.bound = total.Bound
		if e.Written, e.Named = b.written(total.Bound); !e.Named { // a small constant needs no names
			if most, ok := (poly.Facts{}).Constantly(total.Bound.Poly(), true); ok {
				e.Written, e.Named = poly.SizeOf(most).Sum(), true
			}
		}
	}
	return e
}

// chain returns the loops and calls behind some work, here and in the callees.
func (b *body) chain(w nest.Work, m metric) (links []Link) {
	for _, l := range w.Loops {
		if op, _ := b.operationOfLoop(l); op.routine != nil && m == work && w.Why == "" {
			return append(links, Link{In: b.f, Header: b.scev.G.Header(l), Callee: op.name})
		}
		links = append(links, Link{In: b.f, Header: b.scev.G.Header(l)})
	}
	if w.Call == 0 {
		return links
	}
	i := slices.IndexFunc(b.calls, func(s site) bool { return s.call == w.Call })
	links = append(links, Link{In: b.f, Call: w.Call, Callee: cmp.Or(b.routines[w.Call], b.calls[i].symbol)})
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

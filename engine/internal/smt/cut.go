package smt

import (
	"fmt"
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev"
)

// A visit is a path at a loop's header, after k iterations.
type visit struct {
	arrival
	k number
}

// A cut is a loop that an execution has passed through for any one of its iterations.
type cut struct {
	*execution
	analysis         *scev.Analysis
	loop             flow.Loop
	alignment        alignment
	name             string
	first, now, next visit
	variables        []ir.Value        // that the visits have values for
	closed           map[ir.Value]bool // phis that are given by a formula in k
	given            formula           // what is true of now by the meaning of the cut
	begin, end       int               // its guarantees
	guesses          []guess
}

// A guess may hold at every visit. It is given the visits of both loops.
type guess struct {
	key    string
	holds  func(at [2]*visit) formula
	bounds bool // it shows that the loop ends
}

// loop cuts l, so that its header's phis, memory and the world stand for those of any iteration.
func (p *induction) loop(e *execution, l flow.Loop) {
	c := &cut{execution: e, loop: l, closed: map[ir.Value]bool{}}
	side, header, outer := e.side, e.g.Header(l), e.segment
	k := p.linkOf[side][l]
	c.analysis, c.alignment, c.name = p.analyses[side], k.alignments[0][side], fmt.Sprint(k.loops)
	p.cuts[k] = append(p.cuts[k], c)
	for range c.alignment.peeled {
		e.pass(l, e.take(header))
	}
	c.first = c.approach(small(0))
	c.begin, c.variables = len(e.guarantees), sortedKeys(c.first.values)
	c.now = visit{arrival{c.first.moment, map[ir.Value]datum{}}, p.counterOf(k)}
	if p.changes(k, func(n census) bool { return n.stores+n.events > 0 }) {
		c.now.memory = e.appliedToken("the memory in " + c.name)
	}
	if p.changes(k, func(n census) bool { return n.events > 0 }) {
		c.now.world = e.appliedToken("the world in " + c.name)
	}
	e.iteration[l], e.memory, e.segment = c.now.k, c.first.memory, "in "+c.name
	c.guessBounds(p)
	started := e.and(e.equal(c.now.memory, c.first.memory), e.equal(c.now.world, c.first.world))
	for phi := range e.f.Phis(header) {
		now, first := c.generalise(p, phi), c.first.values[phi]
		c.now.values[phi] = now
		started = e.and(started, e.either(first.poison, now.poison, e.refines(first, now, e.width(phi))))
	}
	c.given = e.implies(e.and(c.now.when, e.equal(c.now.k, small(0))), started)
	c.iterate()
	for range c.alignment.unroll - 1 {
		e.pass(l, e.take(header))
	}
	c.next = c.approach(e.successor(c.now.k, p.counterBits))
	if c.end, e.segment = len(e.guarantees), outer; k.isPair() {
		e.segment = "after " + c.name
	}
}

// approach takes the path to the header. A rotated loop's header is run at once, and the visit counts only if the path
// stays in the loop. What the header computes is then among the visit's values.
func (c *cut) approach(k number) visit {
	header := c.g.Header(c.loop)
	at := visit{c.take(header), k}
	if !c.alignment.rotated {
		return at
	}
	c.runBlock(header, at.arrival)
	at.when = falsehood
	for _, to := range c.g.Succs(header) {
		if c.g.InLoop(c.loop, to) {
			at.when = c.or(at.when, c.take(to).when)
		}
	}
	c.noteHeaderValues(at.values)
	return at
}

func (c *cut) noteHeaderValues(values map[ir.Value]datum) {
	for v := c.f.FirstNonPhi(c.g.Header(c.loop)); v != 0; v = c.f.Next(v) {
		if isScalar(c.f.Type(v)) {
			values[v] = c.operand(v)
		}
	}
}

// iterate passes through the loop from the cut. If that is rotated, the header has let the path in once already.
func (c *cut) iterate() {
	guarantees := len(c.guarantees)
	c.pass(c.loop, c.now.arrival)
	if !c.alignment.rotated {
		return
	}
	header := c.g.Header(c.loop)
	c.noteHeaderValues(c.now.values)
	for _, to := range c.g.Succs(header) {
		if !c.g.InLoop(c.loop, to) {
			c.given = c.and(c.given, c.not(c.edges[flow.Edge{From: header, To: to}]))
		}
	}
	for _, g := range c.guarantees[guarantees:] {
		if g.block == header {
			c.given = c.and(c.given, g.formula)
		}
	}
}

// suppose adds a guess about this loop alone, and reports whether it still stands.
func (c *cut) suppose(p *induction, title string, holds func(at *visit) formula) bool {
	g := guess{key: fmt.Sprint(c.name, c.side, title), holds: func(at [2]*visit) formula { return holds(at[c.side]) }}
	if !p.dropped[g.key] {
		c.guesses = append(c.guesses, g)
	}
	return !p.dropped[g.key]
}

// suggested evaluates an expression of the analysis that does not change in the loop.
func (c *cut) suggested(e expr.Expr) (value, bool) {
	x := c.analysis.X
	if !statable(x, c.g, e, c.f.FirstNonPhi(c.g.Header(c.loop))) || !x.Invariant(e, c.loop) {
		return value{}, false
	}
	return c.model.now(x, c.loop).eval(e), true
}

func (c *cut) guessBounds(p *induction) {
	x, count := c.analysis.X, c.analysis.Count(c.loop)
	limits := []expr.Expr{count.Exact, count.Max}
	for _, exit := range count.Exits {
		limits = append(limits, exit.Exact)
	}
	if count.Bounded {
		limits = append(limits, x.Const(count.ConstantMax, count.ConstantMax.BitLen()+1))
	}
	for i, limit := range limits {
		most, ok := c.suggested(limit)
		if !ok || slices.Index(limits, limit) < i || c.bitVectors && x.Bits(limit) > p.counterBits { // a counter that sticks stays below that
			continue
		}
		n := c.wrap(most.number, x.Bits(limit), false)
		if c.suppose(p, fmt.Sprint("limit ", i), func(at *visit) formula {
			taken := c.add(c.mul(at.k, small(c.alignment.unroll)), small(c.alignment.peeled))
			return c.or(c.equal(taken, small(0)), c.and(c.not(most.poison), c.atMost(taken, n)))
		}) {
			c.guesses[len(c.guesses)-1].bounds = true
		}
	}
}

// generalise returns a phi's value in any iteration. A formula for it is put in its place, and not just assumed of an
// unknown, since equal addresses then tend to be equal sums. In the first iteration each formula must give the initial
// value by its very form: earlier stages look ahead to that iteration before any guess about it is proved.
func (c *cut) generalise(p *induction, phi ir.Value) datum {
	name, first, bits := c.f.Ref(phi), c.first.values[phi], c.width(phi)
	of := func(at *visit) datum { return at.values[phi] }
	now := c.anyDatum(fmt.Sprint(name, " in ", c.name, c.side), c.f.Type(phi))
	if c.f.Type(phi).IsPointer() && c.suppose(p, name+" stays in its object", func(at *visit) formula {
		return c.or(of(at).poison, c.equal(of(at).object, first.object))
	}) {
		now.object = first.object
	}
	isFirst := func(at *visit) formula { return c.equal(at.k, small(0)) }
	switch {
	case c.suppose(p, name+" is not poison later", func(at *visit) formula { return c.or(isFirst(at), c.not(of(at).poison)) }):
		now.poison = c.and(isFirst(&c.now), first.poison)
		c.suppose(p, name+" did not begin as poison, if there is a later", func(at *visit) formula { return c.or(isFirst(at), c.not(first.poison)) })
	case c.suppose(p, name+" is poison just if it began so", func(at *visit) formula { return c.iff(of(at).poison, first.poison) }):
		now.poison = first.poison
	default:
		c.suppose(p, name+" is poison if it began so", func(at *visit) formula { return c.implies(first.poison, of(at).poison) })
	}
	for i, closed := range c.closedForms(p, phi) {
		if c.closed[phi] = c.suppose(p, fmt.Sprint(name, " has form ", i), func(at *visit) formula {
			n, fits := closed(at.k)
			return c.or(of(at).poison, c.and(fits, c.honest(n), c.same(of(at).number, n, bits)))
		}); c.closed[phi] {
			now.number, _ = closed(c.now.k)
			return now
		}
	}
	if c.bits(phi) > 0 {
		c.guessRange(p, phi)
	}
	return now
}

// A closedForm gives a phi's value after k iterations, and the condition under which that has the bounds that it claims.
type closedForm func(k number) (number, formula)

// closedForms lists formulas for a phi, the most telling first: those by which it does not wrap.
func (c *cut) closedForms(p *induction, phi ir.Value) (forms []closedForm) {
	if c.bits(phi) == 0 {
		return nil
	}
	x, rec, bits, start := c.analysis.X, c.analysis.Of(phi), c.bits(phi), c.first.values[phi].number
	if !x.IsAffine(rec, c.loop) {
		return c.otherForms(p, phi)
	}
	step, ok := c.suggested(x.Step(rec))
	if !ok || c.linear && step.text != "" {
		c.abstracted = c.abstracted || ok
		return nil
	}
	c.suppose(p, c.f.Ref(phi)+" is poison only from its parts", func(at *visit) formula {
		return c.implies(at.values[phi].poison, c.or(c.first.values[phi].poison, c.and(step.poison, c.less(small(0), at.k))))
	})
	exact := func(k number, signed, signedStep bool) number {
		return c.add(c.wrap(start, bits, signed), c.mul(c.mul(k, small(c.alignment.unroll)), c.wrap(step.number, bits, signedStep)))
	}
	pointer := c.f.Type(phi).IsPointer()
	for _, reading := range [][2]bool{{true, true}, {false, true}, {false, false}} {
		if signed, signedStep := reading[0], reading[1]; (!signed || !pointer) && (signedStep || step.text != "") {
			forms = append(forms, func(k number) (number, formula) {
				n := exact(k, signed, signedStep)
				return c.within(n, apint.Domain(bits, signed)), c.fits(n, bits, signed)
			})
		}
	}
	return append(forms, func(k number) (number, formula) { return c.word(exact(k, !pointer, true), bits), truth })
}

// otherForms gives a phi whatever the analysis says, if its loop has no partner to compare it with or says more.
func (c *cut) otherForms(p *induction, phi ir.Value) []closedForm {
	x, e := c.analysis.X, c.analysis.Of(phi)
	if latch := c.g.Latch(c.loop); latch != 0 && x.Value(e) == phi {
		return c.laggingForm(phi, c.analysis.Of(c.f.Incoming(phi, latch)))
	}
	ownPhi := func(part expr.Expr) bool { return c.g.LoopOfValue(x.Value(part)) == c.loop }
	if c.alignment.unroll > 1 || c.alignment.peeled > 0 || !statable(x, c.g, e, c.f.FirstNonPhi(c.g.Header(c.loop))) || x.Any(e, ownPhi) {
		return nil
	}
	if c.linear && p.linkOf[c.side][c.loop].isPair() {
		c.abstracted = true
		return nil
	}
	memory := c.memory
	return []closedForm{func(k number) (number, formula) {
		s := c.model.now(x, c.loop)
		s.k, c.memory = k, memory
		return c.choose(c.equal(k, small(0)), c.first.values[phi].number, s.eval(e).number), truth
	}}
}

// laggingForm is for a phi that receives a recurrence, and so has that one's value of the iteration before.
func (c *cut) laggingForm(phi ir.Value, received expr.Expr) []closedForm {
	x := c.analysis.X
	if c.alignment != (alignment{unroll: 1}) || !x.IsAffine(received, c.loop) {
		return nil
	}
	start, hasStart := c.suggested(x.Start(received))
	step, hasStep := c.suggested(x.Step(received))
	if !hasStart || !hasStep || step.text != "" {
		return nil
	}
	return []closedForm{func(k number) (number, formula) {
		before := c.add(start.number, c.mul(c.sub(k, small(1)), step.number))
		return c.word(c.choose(c.equal(k, small(0)), c.first.values[phi].number, before), c.bits(phi)), truth
	}}
}

func (c *cut) guessRange(p *induction, phi ir.Value) {
	name, first, bits := c.f.Ref(phi), c.first.values[phi], c.bits(phi)
	for _, pred := range []ir.Predicate{ir.SGE, ir.SLE, ir.UGE, ir.ULE} {
		if bits > 1 && (!pred.IsSigned() || !c.f.Type(phi).IsPointer()) {
			c.suppose(p, fmt.Sprint(name, pred, " its start"), func(at *visit) formula {
				return c.or(at.values[phi].poison, c.compare(pred, at.values[phi].number, first.number, bits))
			})
		}
	}
	if c.f.Type(phi).IsInt() {
		r := c.analysis.Range(c.analysis.Of(phi))
		c.suppose(p, name+" is in its range", func(at *visit) formula {
			now := at.values[phi]
			return c.or(now.poison, c.and(c.inside(c.wrap(now.number, bits, false), r.U), c.inside(c.wrap(now.number, bits, true), r.S)))
		})
	}
}

// relate guesses that each variable of the replacement's loop stands in for each of the original's, extended or
// truncated if their widths differ. Of two that have formulas, only poison is in question.
func (p *induction) relate(old, updated *cut) (guesses []guess) {
	for _, v := range old.variables {
		for _, w := range updated.variables {
			from, to := old.width(v), updated.width(w)
			add := func(title string, agree func(a, b datum) formula) {
				if key := fmt.Sprint(old.name, old.f.Ref(v), title, updated.f.Ref(w)); !p.dropped[key] {
					guesses = append(guesses, guess{key: key, holds: func(at [2]*visit) formula {
						a, b := at[original].values[v], at[replacement].values[w]
						return p.or(a.poison, p.and(p.not(b.poison), agree(a, b)))
					}})
				}
			}
			switch t, u := old.f.Type(v), updated.f.Type(w); {
			case old.closed[v] && updated.closed[w]:
				add(" is as poisonous as ", func(_, _ datum) formula { return truth })
			case t.IsInt() && u.IsInt() && from < to:
				add(" sign-extends to ", func(a, b datum) formula { return p.equal(p.wrap(a.number, from, true), p.wrap(b.number, to, true)) })
				add(" zero-extends to ", func(a, b datum) formula { return p.equal(p.wrap(a.number, from, false), p.wrap(b.number, to, true)) })
				add(" is the low part of ", func(a, b datum) formula { return p.same(a.number, b.number, from) })
			case t.IsInt() && u.IsInt() || old.typeName(t) == updated.typeName(u):
				add(" is ", func(a, b datum) formula { return p.and(p.same(a.number, b.number, to), p.equal(a.object, b.object)) })
			}
		}
	}
	return guesses
}

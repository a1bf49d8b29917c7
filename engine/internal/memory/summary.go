package memory

import (
	"cmp"
	"math"
	"slices"

	"scevscript/engine/internal/ir"
)

// A summary is what a call of a function does, with all that the function calls. It never changes.
type summary struct {
	precise  bool // it comes from a body; if not, the rest says nothing
	presumed bool // it may differ from the summary under Strict

	effects    []effect
	kept       uint64 // the parameters that may escape, of the first 64
	params     int
	allocates  bool // it returns null or new memory that nothing else leads to
	repeatable bool // it writes nothing, and its result depends only on its arguments and on what it reads
	result     passed
	term       *Term
	moves      []move
}

// keeps reports whether argument i may escape.
func (s *summary) keeps(i int) bool { return !s.precise || i >= min(s.params, 64) || s.kept>>i&1 != 0 }

// trusted returns the body that a call leads to, if it may be relied on, and whether that takes more than Strict.
func (p *Program) trusted(callee calleeKey, trust Trust) (b *body, presumed bool) {
	b = p.definition(callee.module, callee.global)
	if b == nil {
		return nil, false
	}
	presumed = b.f.Global.Inexact || b.f.Module != callee.module
	if presumed && trust == Strict || p.digestOf(b).broken || b.f.IsCoroutine() {
		return nil, false
	}
	return b, presumed
}

func (p *Program) summaryOf(callee calleeKey, trust Trust) *summary {
	b, presumed := p.trusted(callee, trust)
	if b == nil {
		return &p.unknown
	}
	if p.summaries[trust] == nil {
		p.summaries[trust] = map[*ir.Global]*summary{}
	}
	if p.summaries[trust][b.f.Global] == nil {
		w := componentWalk{Program: p, trust: trust, index: map[*body]int{}}
		w.visit(b)
	}
	s := p.summaries[trust][b.f.Global]
	if presumed && !s.presumed {
		copied := *s
		s, copied.presumed = &copied, true
	}
	if b.f.Module != callee.module && b.f.Module.TypedPointers { // its types mean nothing here
		copied := *s
		s, copied.term, copied.moves = &copied, nil, nil
	}
	return s
}

// A componentWalk summarises the call graph from the leaves up, one strongly connected component at a time (Tarjan, 1972).
type componentWalk struct {
	*Program
	trust Trust
	index map[*body]int // in stack, plus one
	stack []*body
}

// visit returns the lowest index that b leads back to.
func (w *componentWalk) visit(b *body) (low int) {
	w.stack = append(w.stack, b)
	own, recursive := len(w.stack), false
	w.index[b], low = own, own
	for i := range b.digest.calls {
		callee, _ := w.trusted(calleeKey{b.f.Module, b.digest.calls[i].callee}, w.trust)
		switch {
		case callee == nil || w.summaries[w.trust][callee.f.Global] != nil:
		case w.index[callee] != 0:
			low, recursive = min(low, w.index[callee]), true
		default:
			low = min(low, w.visit(callee))
		}
	}
	if low == own {
		if component := w.stack[own-1:]; recursive || len(component) > 1 {
			w.summariseCycle(component)
		} else {
			w.summaries[w.trust][b.f.Global] = w.summarise(b, nil)
		}
		w.stack = w.stack[:own-1]
	}
	return low
}

// summariseCycle gives all functions of a cycle one summary: whatever any of them does, to any memory that has escaped.
// That covers their arguments, since it lets them all escape.
func (w *componentWalk) summariseCycle(component []*body) {
	members := make(map[*body]bool, len(component))
	for _, b := range component {
		members[b] = true
	}
	var all effectSet
	joint := summary{precise: true, kept: math.MaxUint64}
	for _, b := range component {
		s := w.summarise(b, members)
		joint.presumed = joint.presumed || s.presumed
		for _, e := range s.effects {
			if e.mode &^= moves | leaving; e.arg != noArg {
				e.arg, e.span = noArg, span{}
			}
			all.add(e)
		}
	}
	all.seal()
	joint.effects = all.list
	slices.SortFunc(joint.effects, compareEffects)
	for _, b := range component {
		s := joint
		s.result, w.summaries[w.trust][b.f.Global] = b.digest.result, &s
	}
}

// compareEffects orders effects well enough that a summary seldom seems to change with where the walk began.
func compareEffects(a, b effect) int {
	return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.mode, b.mode), cmp.Compare(a.span.lo, b.span.lo))
}

// summarise adds to a digest what its callees do, except for those in a cycle.
func (w *componentWalk) summarise(b *body, cycle map[*body]bool) *summary {
	d := b.digest
	s := &summary{
		precise: true, kept: d.keeps, repeatable: d.repeatable, result: d.result, term: d.term,
		moves: slices.Clone(d.moves),
	}
	_, params, _ := b.f.Module.Types.Signature(b.f.Global.ValueType)
	s.params = len(params)
	callees := make([]*summary, len(d.calls))
	for i := range d.calls {
		key := calleeKey{b.f.Module, d.calls[i].callee}
		if callee, presumed := w.trusted(key, w.trust); cycle[callee] {
			callees[i] = &summary{precise: true, presumed: presumed}
		} else {
			callees[i] = w.summaryOf(key, w.trust)
		}
	}
	set := effectSet{stage: d.effects.stage}
	add := func(e effect) {
		if e.arg <= firstSite {
			if callees[firstSite-e.arg].allocates {
				return
			}
			e.arg = noArg
		}
		set.add(e)
	}
	for _, e := range d.effects.list {
		add(e)
	}
	s.allocates = d.returns.from == fromAllocator || d.returns.from == fromSite && callees[d.returns.index].allocates
	for i := range d.calls {
		s.include(&d.calls[i], callees[i], d.straight, add)
	}
	if set.stage != exactStage || len(s.moves) > maxTermSize {
		s.moves = nil
	}
	set.seal()
	s.effects = set.list
	s.repeatable = s.repeatable && !slices.ContainsFunc(s.effects, func(e effect) bool {
		return e.mode&(writes|frees) != 0 && e.kind != errno && e.mode&leaving == 0
	})
	return s
}

// include adds one call to the summary of its caller.
func (s *summary) include(call *site, callee *summary, straight bool, add func(effect)) {
	s.presumed = s.presumed || callee.presumed
	s.repeatable = s.repeatable && (call.repeatable || callee.repeatable || call.leaving)
	for i, arg := range call.args {
		if arg.kept && callee.keeps(i) {
			s.allocates = s.allocates && !arg.returned
			if arg.from == fromParam {
				s.kept |= 1 << arg.index
			}
		}
	}
	effects := callee.effects
	if !callee.precise {
		effects = call.declared
	}
	isFixed := func(e effect) bool {
		return straight && callee.moves != nil && (e.arg == noArg || call.args[e.arg].least == call.args[e.arg].most)
	}
	for _, e := range effects {
		if e.mode &^= (reads | writes) &^ call.allowed; !isFixed(e) {
			e.mode &^= moves
		}
		if call.invoke {
			e.mode &^= leaving
		}
		if call.leaving {
			e.mode |= leaving
		}
		if e.arg != noArg {
			e = e.via(call.args[e.arg])
		}
		add(e)
	}
	for _, mv := range callee.moves {
		if isFixed(mv.effect) {
			if mv.arg != noArg {
				mv.effect = mv.via(call.args[mv.arg])
			}
			s.moves = append(s.moves, mv)
		}
	}
}

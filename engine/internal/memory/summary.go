package memory

import (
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
	allocates  bool  // it returns null or new memory that nothing else leads to
	repeatable bool  // it writes nothing, and its result depends only on its arguments and on what it reads
	interacts  bool  // it may do something that counts as progress
	size       *Term // of the memory that it allocates, or nil
	result     passed
	term       *Term
	moves      []move
}

// keeps reports whether argument i may escape.
func (s *summary) keeps(i int) bool { return !s.precise || i >= min(s.params, 64) || s.kept>>i&1 != 0 }

// withUntracked returns the effects of a call. A summary loses track of a parameter that it keeps, and counts on the
// argument's escaping. Where an attribute says that it does not escape, the declared effects on it have to stand in.
func (s *summary) withUntracked(declared []effect, escapes func(arg int) bool) []effect {
	effects := slices.Clip(s.effects)
	for _, e := range declared {
		if e.arg != noArg && s.keeps(int(e.arg)) && !escapes(int(e.arg)) {
			effects = append(effects, e)
		}
	}
	return effects
}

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
		s, copied.term, copied.size, copied.moves = &copied, nil, nil, nil
	}
	return s
}

// A componentWalk summarises the call graph from the leaves up, one strongly connected component at a time (Tarjan, 1972).
type componentWalk struct {
	*Program
	trust Trust
	index map[*body]int // in stack, plus one
	stack []*body
	split map[*body]bool // the cycle that is being split, if any
}

// visit returns the lowest index that b leads back to.
func (w *componentWalk) visit(b *body) (low int) {
	w.stack = append(w.stack, b)
	own, recursive := len(w.stack), false
	w.index[b], low = own, own
	for i := range b.digest.calls {
		callee, _ := w.trusted(calleeKey{b.f.Module, b.digest.calls[i].callee}, w.trust)
		switch {
		case callee == nil || w.ignores(&b.digest.calls[i], callee) || w.summaries[w.trust][callee.f.Global] != nil:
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

// summarise adds to a digest what its callees do. For those in its own cycle it takes the given guesses.
func (w *componentWalk) summarise(b *body, cycle map[*body]*summary) *summary {
	d := b.digest
	s := &summary{
		precise: true, kept: d.keeps, repeatable: d.repeatable, interacts: d.interacts, result: d.result, term: d.term,
		moves: slices.Clone(d.moves),
	}
	s.params = b.params()
	calls, callees := d.calls, make([]*summary, len(d.calls))
	if cycle != nil {
		calls = slices.Clone(calls)
	}
	for i := range calls {
		key := calleeKey{b.f.Module, calls[i].callee}
		if callee, presumed := w.trusted(key, w.trust); w.ignores(&calls[i], callee) {
			callees[i] = &w.unknown
		} else if cycle[callee] != nil {
			calls[i], callees[i], s.presumed = calls[i].repeated(), cycle[callee], s.presumed || presumed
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
	if s.size = d.size; d.returns.from == fromSite {
		s.size = calls[d.returns.index].sizeOfResult(callees[d.returns.index])
	}
	for i := range calls {
		s.include(&calls[i], callees[i], d.straight, add)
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
	s.interacts = s.interacts || call.interacts && (callee.interacts || !callee.precise)
	s.repeatable = s.repeatable && (call.repeatable || callee.repeatable || call.leaving)
	for i, arg := range call.args {
		if arg.kept && callee.keeps(i) {
			s.allocates = s.allocates && !arg.returned
			if arg.from == fromParam {
				s.kept |= 1 << arg.index
			}
		}
	}
	effects := call.declared
	if callee.precise {
		effects = callee.withUntracked(call.declared, func(i int) bool { return call.args[i].kept })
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

package memory

import (
	"cmp"
	"math"
	"slices"
)

// Limits on solving a cycle of calls. Past them it gets one coarse summary.
const (
	maxCycle  = 8 // functions
	maxRounds = 2 * maxCycle
)

func (b *body) params() int {
	_, params, _ := b.f.Module.Types.Signature(b.f.Global.ValueType)
	return len(params)
}

func (w *componentWalk) summariseCycle(component []*body) {
	if len(component) > maxCycle && w.split == nil {
		w.splitCycle(component)
		return
	}
	var solved map[*body]*summary
	if len(component) <= maxCycle {
		solved = w.solveCycle(component)
	}
	if solved == nil {
		solved = w.mergeCycle(component)
	}
	for _, b := range component {
		w.summaries[w.trust][b.f.Global] = solved[b]
	}
}

// splitCycle walks a large cycle again, and takes its calls on the way out for unknown ones. Reporting an error is what
// joins most of a program into one cycle.
func (w *componentWalk) splitCycle(component []*body) {
	inner := componentWalk{Program: w.Program, trust: w.trust, index: map[*body]int{}, split: map[*body]bool{}}
	for _, b := range component {
		inner.split[b] = true
	}
	for _, b := range component {
		if w.summaries[w.trust][b.f.Global] == nil {
			inner.visit(b)
		}
	}
}

func (w *componentWalk) ignores(call *site, callee *body) bool {
	return call.leaving && w.split[callee]
}

// idle returns the guess that the functions of a cycle do nothing.
func idle(component []*body) map[*body]*summary {
	guesses := make(map[*body]*summary, len(component))
	for _, b := range component {
		guesses[b] = &summary{precise: true, params: b.params(), repeatable: true}
	}
	return guesses
}

// solveCycle summarises each function from the guesses of the round before until nothing changes, or gives nil. Summaries
// that reproduce themselves are true by induction on the depth of calls. A round reads only the one before, so it does not
// matter where the walk met the cycle.
func (w *componentWalk) solveCycle(component []*body) map[*body]*summary {
	guesses := idle(component)
	for range maxRounds {
		next, settled := make(map[*body]*summary, len(component)), true
		for _, b := range component {
			s := w.summarise(b, guesses)
			s.allocates, s.size, s.moves = false, nil, nil
			for i := range s.effects {
				s.effects[i].mode &^= moves
			}
			next[b], settled = s, settled && guesses[b].covers(s)
		}
		if guesses = next; settled {
			return guesses
		}
	}
	return nil
}

// covers reports whether s allows all that t does.
func (s *summary) covers(t *summary) bool {
	return s.presumed == t.presumed && s.repeatable == t.repeatable && s.interacts == t.interacts && t.kept&^s.kept == 0 &&
		!slices.ContainsFunc(t.effects, func(e effect) bool { return !slices.Contains(s.effects, e) })
}

// repeated returns a site at which each pointer has moved any number of times in the directions that it moves in. That
// leaves a cycle only finitely many spans.
func (call site) repeated() site {
	call.args = slices.Clone(call.args)
	for i := range call.args {
		arg := &call.args[i]
		arg.least, arg.most = infinite*max(min(arg.least, 0), -1), infinite*min(max(arg.most, 0), 1)
	}
	return call
}

// mergeCycle gives all functions of a cycle one summary: whatever any of them does, to any memory that has escaped. That
// covers their arguments, since it lets them all escape.
func (w *componentWalk) mergeCycle(component []*body) map[*body]*summary {
	var all effectSet
	summaries, joint := idle(component), summary{precise: true, kept: math.MaxUint64}
	for _, b := range component {
		s := w.summarise(b, summaries)
		joint.presumed, joint.interacts = joint.presumed || s.presumed, joint.interacts || s.interacts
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
		joint.result = b.digest.result
		*summaries[b] = joint
	}
	return summaries
}

// compareEffects orders effects well enough that a summary seldom seems to change with where the walk began.
func compareEffects(a, b effect) int {
	return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.mode, b.mode), cmp.Compare(a.span.lo, b.span.lo))
}

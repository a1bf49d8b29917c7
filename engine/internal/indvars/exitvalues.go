package indvars

import (
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// An ExitValue is a value that is used after its loop and has a closed form there.
type ExitValue struct {
	Loop       flow.Loop
	Value      ir.Value
	ClosedForm expr.Expr
	Cost       int  // of the instructions that would compute it
	Divides    bool // one of them is a division that no shift can do
	FreesLoop  bool // the loop can be deleted if all its exit values are replaced
	StillUsed  bool // the loop computes the value anyway, for one of its effects

	phi   ir.Value
	entry int // of phi, or allEntries
}

const allEntries = -1

// Worthwhile is the default cost rule. It never pays for a division, which can take longer than a
// short loop does.
func (v ExitValue) Worthwhile() bool {
	switch {
	case v.Divides:
		return false
	case v.FreesLoop:
		return v.Cost <= maxDeletionCost
	}
	return v.Cost == 0 || !v.StillUsed && v.Cost <= maxCheapCost
}

// chooseExitValues returns the exit values that the cost rule accepts. It edits nothing, so a rule
// that looks at the function sees the one that was analysed.
func (s *simplifier) chooseExitValues() []ExitValue {
	var chosen, found []ExitValue
	for l := range s.loopsFor(ExitValues) {
		state := &s.state[l]
		if state.toDelete = s.state[s.g.Parent(l)].toDelete; state.toDelete {
			continue
		}
		var frees bool
		found, frees = s.appendExitValues(found[:0], l)
		frees = frees && state.effectFree && s.does(DeleteLoops)
		state.toDelete = frees && len(s.g.Exits(l)) == 1
		for _, v := range found {
			if v.FreesLoop = frees; s.accepts(v) {
				chosen = append(chosen, v)
			} else {
				s.replaced[v.phi], state.toDelete = false, false
				s.decline(l, costlyExitValue)
			}
		}
	}
	return chosen
}

func (s *simplifier) accepts(v ExitValue) bool {
	if s.options.ReplaceExitValue == nil {
		return v.Worthwhile()
	}
	if s.err != nil {
		return false
	}
	accepted, err := s.options.ReplaceExitValue(s.a, v)
	s.err = err
	return accepted && err == nil
}

// appendExitValues appends the closed forms of what l hands to its exit blocks, and reports whether
// everything has one. An edge that leaves several loops belongs to the outermost.
func (s *simplifier) appendExitValues(found []ExitValue, l flow.Loop) (_ []ExitValue, complete bool) {
	f, complete := s.f, true
	for _, block := range s.g.ExitBlocks(l) {
		if !s.g.InLoop(s.g.Parent(l), block) {
			complete = false
			continue
		}
		for phi := range f.Phis(block) {
			if f.NumUses(phi) == 0 {
				continue
			}
			s.replaced[phi] = true // or its closed form would be priced as the phi itself
			var all bool
			before := len(found)
			found, all = s.appendEntries(found, l, phi)
			s.replaced[phi], complete = len(found) > before, complete && all
		}
	}
	return found, complete
}

// appendEntries is appendExitValues for one phi. If all its entries have the same closed form, that
// is computed once, after the loop; otherwise each is computed before it.
func (s *simplifier) appendEntries(found []ExitValue, l flow.Loop, phi ir.Value) (_ []ExitValue, complete bool) {
	f, first, complete := s.f, len(found), true
	_, alike := f.AtStart(f.BlockOf(phi))
	for i, v := range f.Args(phi) {
		from, form := f.Targets(phi)[i], expr.None
		if s.g.InLoop(l, from) && s.g.Contains(l, s.loopOf(v)) {
			form = s.closedForm(l, v, from)
			complete = complete && form != expr.None
		}
		if form != expr.None {
			found = append(found, ExitValue{Loop: l, Value: v, ClosedForm: form, phi: phi, entry: i})
		}
		alike = alike && form != expr.None && form == found[first].ClosedForm
	}
	if alike {
		found = found[:first+1]
		found[first].entry = allEntries
	}
	priced := found[:first]
	for _, v := range found[first:] {
		price, ok := s.price(v.ClosedForm, s.pointOf(v))
		// A switch may have several edges to the block, and their entries must stay equal.
		ok = ok && (alike || f.Op(f.Terminator(f.Targets(phi)[v.entry])) == ir.OpBr)
		if complete = complete && ok; ok {
			v.Cost, v.Divides, v.StillUsed = price.cost, price.divides, s.feedsEffect(v.Value)
			priced = append(priced, v)
		}
	}
	return priced, complete
}

// closedForm returns what v is when l is left from the given block, unless v is poison then. The
// branch that left has shown that the count in it is not poison.
func (s *simplifier) closedForm(l flow.Loop, v ir.Value, from ir.Block) expr.Expr {
	if s.of(v) == expr.None {
		return expr.None
	}
	form := s.a.ExitValueVia(v, l, from)
	if e, ok := s.exitAt(l, from); form == expr.None && ok && e.everyIteration && !s.g.Contains(l, s.loopOf(s.f.Arg(e.branch, 0))) {
		// An invariant test leaves in iteration 0 or never.
		if s.f.Op(v) == ir.OpPhi && s.f.BlockOf(v) == s.g.Header(l) {
			form = s.of(s.f.Incoming(v, s.g.Preheader(l)))
		}
	}
	return form
}

// pointOf returns the instruction before which v's closed form must exist.
func (s *simplifier) pointOf(v ExitValue) ir.Value {
	if v.entry != allEntries {
		return s.entry(v.Loop)
	}
	at, _ := s.f.AtStart(s.f.BlockOf(v.phi))
	return at.Before
}

func (s *simplifier) replaceExitValues(chosen []ExitValue) {
	f := s.f
	for _, v := range chosen {
		if !s.allows(v.Loop, replacedExitValue) {
			continue
		}
		switch value := s.compute(v.ClosedForm, s.pointOf(v), f.Type(v.phi), f.Hint(v.Value, "final")); {
		case value == 0:
			continue
		case v.entry == allEntries:
			s.replace(v.phi, value)
		default:
			s.setArg(v.phi, v.entry, value)
		}
		s.count(v.Loop, replacedExitValue)
	}
}

// feedsEffect reports whether a store, call or other effect in the loop of v depends on v.
func (s *simplifier) feedsEffect(v ir.Value) bool {
	if s.effective == nil {
		s.effective = make([]bool, s.f.NumValues())
		for work := s.effects; len(work) > 0; {
			user := work[len(work)-1]
			work = work[:len(work)-1]
			for _, arg := range s.f.Args(user) {
				if l := s.loopOf(arg); l != flow.NoLoop && !s.effective[arg] && s.g.Contains(l, s.loopOf(user)) {
					s.effective[arg] = true
					work = append(work, arg)
				}
			}
		}
	}
	return int(v) < len(s.effective) && s.effective[v]
}

package source

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// mayBeStale reports whether an optimiser may have dropped the record of a variable's last assignment, so that it seems to have
// an earlier value. That happens when a block is emptied, and so to what nothing reads any more. A variable that the loop's
// head names is read; one that the text never assigns to again has no record to lose.
func (sc *Scope) mayBeStale(v *variable) bool {
	st := sc.entered
	if st == nil || !sc.isOptimised() || st.start.frame != sc.where.frame || st.start.compare(st.end) == 0 { // a macro hides its head
		return false
	}
	last := st.start.line // an assignment after the loop reaches it only through one around it
	for l := sc.g.Parent(st.loop); l != flow.NoLoop; l = sc.g.Parent(l) {
		if around := sc.Statement(l); around.start.frame == st.start.frame {
			last = max(last, around.end.line)
		}
	}
	assigned, uses := false, sc.usesIn(sc.scopes[len(sc.scopes)-1])[v.name]
	for _, use := range uses {
		if use.line == st.start.line || use.line == st.end.line {
			return false
		}
		assigned = assigned || use.assigns && use.line > v.line && use.line <= last
	}
	if twin := sc.twinOf(v); twin != nil {
		return twin.line >= v.line || !slices.ContainsFunc(uses, func(u use) bool { return u.assigns && u.line > v.line })
	}
	return assigned && !sc.changes(v)
}

// twinOf returns another variable in scope whose records are those of v, and give it several values. After let mut y = b, Rust's
// compiler keeps both in one place if b is not read again, and b then seems to change with y.
func (sc *Scope) twinOf(v *variable) *variable {
	if sc.language != rust || !slices.ContainsFunc(v.assignments, func(a assignment) bool { return a.part == v.assignments[0].part && a.value != v.assignments[0].value }) {
		return nil
	}
	for _, other := range sc.visible {
		if other != v && slices.EqualFunc(other.assignments, v.assignments, func(a, b assignment) bool { return a.value == b.value && a.part == b.part }) {
			return other
		}
	}
	return nil
}

// isOptimised reports whether LLVM's passes are seen to have run, as they always have on C++ and Rust.
func (s *Func) isOptimised() bool {
	if s.optimised == nil {
		s.optimised = new(bool)
		for l := flow.Loop(1); int(l) <= s.g.NumLoops(); l++ {
			*s.optimised = *s.optimised || s.Statement(l).isRotated
		}
	}
	return *s.optimised || s.language != c
}

// A use is one mention of a name in the text.
type use struct {
	line    int
	assigns bool
}

// usesIn returns the mentions in a function of each name that is not a member's.
func (s *Func) usesIn(function ir.Metadata) map[string][]use {
	uses, done := s.uses[function]
	if done {
		return uses
	}
	uses = map[string][]use{}
	tokens := s.tokensOf(function)
	for i, t := range tokens {
		before, after := textAt(tokens, i-1), textAt(tokens, i+1)
		if t.isWord() && (before != "." || textAt(tokens, i-2) == ".") && before != "->" && before != "::" {
			steps := before == "++" || before == "--" || after == "++" || after == "--"
			assigns := slices.Contains([]string{"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="}, after) && before != "*"
			uses[t.text] = append(uses[t.text], use{t.line, steps || assigns})
		}
	}
	s.uses[function] = uses
	return uses
}

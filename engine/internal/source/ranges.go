package source

import (
	"slices"
	"strings"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A SteppedRange is what a for of Rust's over (first..=last).step_by(skip + 1) starts from. Its iterator keeps flags and checks for
// overflow in ways that no recurrence describes, but the library says what it yields.
type SteppedRange struct {
	First, Last, Skip ir.Value
	Signed            bool
	Whole             bool // nothing but the iterator is seen to end the loop
}

// SteppedRange returns the range that l goes through, if it is one. The first records of the for's hidden variable give it,
// provided that they stand together before the loop and say that nothing has been taken yet.
func (s *Func) SteppedRange(l flow.Loop) (r SteppedRange, ok bool) {
	if s.language != rust || !s.described {
		return r, false
	}
	st := s.Statement(l)
	i := slices.IndexFunc(s.variablesOf(st.start.frame), func(v *variable) bool {
		return v.name == "iter" && v.line == st.start.line && v.home == 0 && s.g.LoopOfValue(v.assignments[0].before) == s.g.Parent(l) &&
			slices.ContainsFunc(v.assignments, func(a assignment) bool { return s.g.LoopOfValue(a.before) == l })
	})
	if i < 0 {
		return r, false
	}
	v := s.variablesOf(st.start.frame)[i]
	t, scopes := s.typeOf(v.typ), s.enclosing(v.scope)
	if !strings.HasPrefix(t.name, "StepBy<core::ops::range::RangeInclusive<") || !s.g.DefDominates(v.assignments[0].before, s.f.Terminator(s.g.Header(l))) ||
		len(scopes) == 0 || slices.ContainsFunc(s.usesIn(scopes[len(scopes)-1])["iter"], func(u use) bool { return u.line == v.line }) {
		return r, false // the last is a variable of the user's own, which the body could advance
	}
	initial := func(path ...string) (ir.Value, *Type) {
		field, p := s.fieldAt(t, path)
		j := slices.IndexFunc(v.assignments, func(a assignment) bool { return a.overlaps(p) })
		if field.kind != integer || j < 0 || v.assignments[j].before != v.assignments[0].before {
			return 0, field
		}
		if value := v.assignments[j].valueOf(p); value != 0 && s.f.Op(value) != ir.OpPoison && s.f.Op(value) != ir.OpUndef && s.holds(field, s.f.Type(value)) {
			return value, field
		}
		return 0, field
	}
	is := func(want bool, path ...string) bool {
		value, _ := initial(path...)
		c, constant := s.f.Int(value)
		return value != 0 && constant && c.IsZero() != want
	}
	var element *Type
	r.First, element = initial("iter", "start")
	r.Last, _ = initial("iter", "end")
	r.Skip, _ = initial("step_minus_one")
	r.Signed, r.Whole = element.signed, s.onlyHeadEnds(st)
	return r, r.First != 0 && r.Last != 0 && r.Skip != 0 && element.name != "char" && is(true, "first_take") && is(false, "iter", "exhausted")
}

// fieldAt follows the names of members from a record. The type is opaque if one is missing.
func (s *Func) fieldAt(t *Type, path []string) (*Type, part) {
	var offset int64
	for _, name := range path {
		i := slices.IndexFunc(s.members(t), func(m member) bool { return m.name == name })
		if i < 0 {
			return &Type{}, part{}
		}
		t, offset = t.members[i].typ, offset+t.members[i].offset
	}
	return t, part{offset, t.size}
}

// onlyHeadEnds reports whether every way out of a for of Rust's, panics apart, is a test of its iterator's own code.
func (s *Func) onlyHeadEnds(st *Statement) bool {
	isOwn := func(v ir.Value) bool {
		if !s.f.IsInstr(v) {
			return false
		}
		p, located := s.seenIn(st.start.frame, v)
		return located && p.line == st.start.line && s.positionOf(v).frame != st.start.frame && s.m.IsSystem(s.location(s.positionOf(v)))
	}
	var head position
	return !slices.ContainsFunc(s.g.Exits(st.loop), func(exit flow.Edge) bool {
		if s.isDeadEnd(exit.To) && s.IsFailure(exit, st.loop) {
			return false
		}
		branch := s.f.Terminator(exit.From)
		p, _ := s.seenIn(st.start.frame, branch)
		if head.line == 0 {
			head = p
		}
		// What the user's code branches on is the iterator's answer, which may be a phi, and nothing joined to it.
		cond, _, _ := s.f.CondBr(branch)
		isAnswer := cond != 0 && isOwn(cond)
		if s.f.Op(cond) == ir.OpPhi {
			isAnswer = !slices.ContainsFunc(s.f.Args(cond), func(v ir.Value) bool { return !s.f.IsConst(v) && !isOwn(v) })
		}
		return p != head || p.line != st.start.line || !isOwn(branch) && !isAnswer
	})
}

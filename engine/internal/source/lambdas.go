package source

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A lambda of C++ reaches what it has captured through a hidden this, whose members have the names of the variables.

func isClosure(t *Type) bool {
	return t.kind == record && t.name == "" && t.node.Field("tag") == "DW_TAG_class_type"
}

// captured returns a member of the closure that p is. Only the lambda's own body can name it, and only as a variable.
func (p place) captured(m member) (place, bool) {
	if m.name == "this" {
		return p.to("this"), p.behind && p.Text == "this" && m.typ.kind == pointer
	}
	return p.to(m.name), p.behind && p.Text == "this" && p.implicit(m.name)
}

// capturedVariables returns the variables that an inlined lambda shares with the function that made it. Its closure has gone, but
// what it captured by reference is that function's variable, and what it copied equals one that never changes.
func (sc *Scope) capturedVariables() (found []*variable) {
	closure := sc.typeOf(sc.owner())
	if sc.language != cpp || !isClosure(closure) {
		return nil
	}
	maker, call := closure.node.Field("scope"), sc.where
	for depth := 0; ; depth++ {
		if call.frame == "" || depth == maxNesting {
			return nil
		}
		call = sc.position(call.frame)
		if scopes := sc.enclosing(call.scope); len(scopes) > 0 && scopes[len(scopes)-1] == maker {
			break
		}
	}
	line, tokens := int(number(closure.node.Field("line"))), sc.tokensOf(maker)
	outer := sc.scopeAt(sc.At, call)
	for _, m := range sc.members(closure) {
		i := slices.IndexFunc(outer.visible, func(v *variable) bool { return v.name == m.name })
		if i < 0 || sc.declares(m.name) && m.name != "this" || m.name == "this" && m.typ.kind != pointer || !capturesPlainly(tokens, line, m.name) {
			continue
		}
		// The call sees the variable that the lambda's definition did, unless that is declared later or there are several.
		v := outer.visible[i]
		namesake := func(other *variable) bool {
			return other.name == v.name && (other.scope != v.scope || other.line != v.line)
		}
		if v.line > line || slices.ContainsFunc(sc.retainedAround(maker), namesake) {
			continue
		}
		if m.typ.kind == reference || m.name == "this" || sc.isConstCall() && sc.neverChanges(v, maker) {
			found = append(found, v)
		}
	}
	return found
}

// capturesPlainly reports whether the text shows that a lambda which begins on a line has no capture such as [n = k].
func capturesPlainly(tokens []token, line int, name string) bool {
	depth, seen := 0, false
	for i, t := range tokens {
		switch {
		case t.line < line:
		case t.line > line && depth == 0:
			return seen
		case t.text == "[":
			depth, seen = depth+1, true
		case t.text == "]":
			depth--
		case depth > 0 && t.text == name && isAmong(tokens, i+1, "=", "(", "{"):
			return false
		}
	}
	return seen
}

// isConstCall reports whether the scope is of a member function that cannot change its object, as a lambda is unless it is mutable.
func (sc *Scope) isConstCall() bool {
	return slices.ContainsFunc(sc.retainedAround(sc.where.scope), func(v *variable) bool {
		return v.name == "this" && sc.m.Node(sc.m.Node(v.typ).Field("baseType")).Field("tag") == "DW_TAG_const_type"
	})
}

// neverChanges reports whether a scalar variable of a function gets one value, outside all loops, and the text gives it no other.
func (s *Func) neverChanges(v *variable, function ir.Metadata) bool {
	kind := s.typeOf(v.typ).kind
	return (kind == integer || kind == pointer) && v.home == 0 && len(v.assignments) == 1 && s.g.LoopOfValue(v.assignments[0].before) == flow.NoLoop &&
		!slices.ContainsFunc(s.usesIn(function)[v.name], func(u use) bool { return u.assigns && (v.isParam || u.line > v.line) })
}

package source

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// IsFailure reports whether an edge that cannot lead to a return, in l or in front of it, is a check that has
// failed, and no way in which the statement ends: an assertion, a check in an inlined callee, or a panic of Rust's.
func (s *Func) IsFailure(edge flow.Edge, l flow.Loop) bool {
	st, branch := s.Statement(l), s.f.Terminator(edge.From)
	call, _ := s.deadEnd(edge.To)
	at, located := s.seenIn(st.start.frame, call)
	switch {
	case edge.From == st.Test:
		return false
	case s.language == rust: // unless the loop has ended by its test, and the panic follows it
		test, _ := s.seenIn(st.start.frame, branch)
		return !located || at.compare(st.end) <= 0 || at == test || test.line != st.start.line
	case s.positionOf(branch).frame != st.start.frame:
		return true
	}
	return located && at.compare(st.start) >= 0 && at.compare(st.end) <= 0 && s.reportsBug(call)
}

// IsCaughtInside reports whether an exception that takes an edge may come to a handler in l's own statement. It is then
// that handler's break or return which ends the loop.
func (s *Func) IsCaughtInside(edge flow.Edge, l flow.Loop) bool {
	if s.language != cpp {
		return false
	}
	st, reached := s.Statement(l), []ir.Block{edge.To}
	for i := 0; i < min(len(reached), maxNesting); i++ {
		for v := range s.f.Instrs(reached[i]) {
			if callee := s.f.CalledFunc(v); callee != nil && callee.Name == "__cxa_begin_catch" {
				if at, located := s.seenIn(st.start.frame, v); located && at.compare(st.start) >= 0 && at.compare(st.end) <= 0 {
					return true
				}
			}
		}
		for _, next := range s.g.Succs(reached[i]) {
			if !s.g.InLoop(l, next) && !slices.Contains(reached, next) {
				reached = append(reached, next)
			}
		}
	}
	return false
}

// reportsBug reports whether a call is what a failed assertion ends in. Others that never return, such as exit and
// longjmp, may be how a loop is meant to end.
func (s *Func) reportsBug(call ir.Value) bool {
	callee := s.f.CalledFunc(call)
	return callee != nil && slices.Contains([]string{
		"__assert_fail", "__assert_rtn", "__assert_func", "__assert", "__assert2", "_assert", "_wassert",
		"abort", "llvm.trap", "llvm.ubsantrap",
	}, callee.Name)
}

// deadEnd reports whether b leads straight to an unreachable, and returns the last call on the way.
func (s *Func) deadEnd(b ir.Block) (call ir.Value, ok bool) {
	for range maxNesting {
		last := s.f.Terminator(b)
		if s.f.Op(last) == ir.OpInvoke {
			call = last
		} else if before := s.f.Prev(last); before != 0 && s.f.Op(before).IsCall() {
			call = before
		}
		switch {
		case s.f.Op(last) == ir.OpUnreachable:
			return call, true
		case s.f.Op(last) != ir.OpInvoke && len(s.g.Succs(b)) != 1:
			return 0, false
		}
		b = s.f.Targets(last)[0]
	}
	return 0, false
}

func (s *Func) isDeadEnd(b ir.Block) bool {
	_, ok := s.deadEnd(b)
	return ok
}

// leadsToPanic reports whether b leaves l for a block that goes nowhere.
func (s *Func) leadsToPanic(l flow.Loop, b ir.Block) bool {
	return slices.ContainsFunc(s.g.Succs(b), func(to ir.Block) bool { return !s.g.InLoop(l, to) && s.isDeadEnd(to) })
}

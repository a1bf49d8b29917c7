package source

import (
	"slices"
	"strings"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A for of Rust's calls next, and all that is inlined from there stands in one place, however many adaptors the
// iterator has. So its tests are told apart by where they lie among the code of the body.

// placeAmongAdaptors handles an iterator that has several tests, such as those of skip and of take, of which rotation
// may have moved only some behind the body. It reports false if there is but one.
func (s *Func) placeAmongAdaptors(st *Statement, tests []ir.Block, last ir.Block) bool {
	at, _ := s.seenIn(st.start.frame, s.f.Terminator(last))
	tests = slices.DeleteFunc(slices.Clone(tests), func(b ir.Block) bool {
		p, _ := s.seenIn(st.start.frame, s.f.Terminator(b))
		return p != at || s.leadsToPanic(st.loop, b)
	})
	cond, _, _ := s.f.CondBr(s.f.Terminator(last))
	if op := s.f.Op(cond); len(tests) == 1 {
		joint := op == ir.OpSelect || op == ir.OpAnd || op == ir.OpOr
		st.Inexact = joint && s.isGuarded(st, last) && !s.bodyPrecedes(st, last)
		return st.Inexact
	}
	body := s.blocksOfBody(st, last)
	switch before := slices.DeleteFunc(tests, func(b ir.Block) bool { return body == nil || b == body[0] || !s.g.Dominates(b, body[0]) }); {
	case body == nil:
		st.Inexact = true
	case len(before) > 0:
		st.setTest(s, before[len(before)-1])
	default:
		st.Inexact = !s.isGuarded(st, last) && !s.bodyPrecedes(st, last)
	}
	return true
}

// blocksOfBody returns the blocks of the loop that hold code which stands after a test, in order.
func (s *Func) blocksOfBody(st *Statement, test ir.Block) (blocks []ir.Block) {
	at, _ := s.seenIn(st.start.frame, s.f.Terminator(test))
	for _, v := range s.located(st.loop) {
		if p, ok := s.seenIn(st.start.frame, v); ok && p.compare(at) > 0 && (s.f.Op(v) != ir.OpBr || len(s.f.Args(v)) > 0) {
			blocks = append(blocks, s.f.BlockOf(v))
		}
	}
	return slices.Compact(blocks)
}

// maySkipItems reports whether the loop may go round without beginning the body, because the search of an adaptor
// such as filter has become part of it.
func (s *Func) maySkipItems(st *Statement, test ir.Block) bool {
	p := s.positionOf(s.f.Terminator(test))
	for depth := 0; p.frame != st.start.frame && p.frame != "" && depth < maxNesting; p, depth = s.position(p.frame), depth+1 {
		name, _, _ := strings.Cut(s.subprogram(p.scope).Field("name").Text(), "<")
		if slices.Contains([]string{"find", "find_map", "rfind", "try_fold", "try_rfold"}, name) {
			return true
		}
	}
	body := s.blocksOfBody(st, test)
	return body != nil && slices.ContainsFunc(s.g.Latches(st.loop), func(latch ir.Block) bool {
		return !slices.ContainsFunc(body, func(b ir.Block) bool { return s.g.Dominates(b, latch) })
	})
}

// switchesInHead reports whether a switch on the loop's first line may end it, before the body has begun or after.
func (s *Func) switchesInHead(st *Statement) bool {
	return slices.ContainsFunc(s.g.Exits(st.loop), func(exit flow.Edge) bool {
		p, _ := s.seenIn(st.start.frame, s.f.Terminator(exit.From))
		return s.f.Op(s.f.Terminator(exit.From)) == ir.OpSwitch && p.line == st.start.line && !s.isDeadEnd(exit.To)
	})
}

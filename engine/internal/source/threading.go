package source

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// Of two loops up to n, LLVM sees that the second's guard fails where the first's has, and jumps past both. The second statement is
// then entered on a way that never comes near its loop. This file finds the branches that may have taken over a guard's work.

// MayGuard reports whether a branch that precedes a loop's statement may also skip it, in place of its guard. One that the statement
// lies within does not: that of an if or of a loop around it.
func (s *Func) MayGuard(b Branch, l flow.Loop) bool {
	st := s.Statement(l)
	if !st.isRotated && st.Slack == 0 {
		return false
	}
	p := s.positionOf(b.At)
	for outer := s.g.Parent(l); outer != flow.NoLoop; outer = s.g.Parent(outer) {
		if around := s.Statement(outer); slices.Contains(around.Guards, b) || around.Test == s.f.BlockOf(b.At) {
			return false
		}
	}
	start, inside := s.outTo(p.frame, st.start)
	return !inside || s.language == rust || int(number(s.m.Node(p.scope).Field("line"))) != p.line ||
		s.m.Node(p.scope).Kind != "DILexicalBlock" || !slices.Contains(s.enclosing(start.scope), p.scope)
}

// guardsAnother reports whether a branch above l is the guard of an earlier loop, after which the source goes on either way.
func (s *Func) guardsAnother(b Branch, l flow.Loop) bool {
	_, to, other := s.f.CondBr(b.At)
	if !b.Taken {
		to = other
	}
	if succs := s.g.Succs(to); !s.g.IsHeader(to) && len(succs) == 1 {
		to = succs[0]
	}
	return s.g.IsHeader(to) && !s.g.Contains(s.g.LoopOf(to), l) && slices.Contains(s.Statement(s.g.LoopOf(to)).Guards, b)
}

// TestsInterval reports whether a comparison has the form that LLVM gives two of one value with constants: x + c < d, unsigned.
func (s *Func) TestsInterval(cond ir.Value) bool {
	f := s.f
	if f.Op(cond) != ir.OpICmp || f.Pred(cond) != ir.ULT && f.Pred(cond) != ir.UGT || !f.IsConst(f.Arg(cond, 1)) {
		return false
	}
	sum := f.Arg(cond, 0)
	return f.Op(sum) == ir.OpAdd && f.IsConst(f.Arg(sum, 1)) && len(f.DebugUses(sum)) == 0
}

// hasPartialGuard reports whether a copy of the loop's test lies on only some of the ways to it.
func (s *Func) hasPartialGuard(st *Statement, test ir.Block) bool {
	blocks := []ir.Block{s.g.Header(st.loop)}
	for i := 0; i < min(len(blocks), maxCopied); i++ {
		for _, b := range s.g.Preds(blocks[i]) {
			if slices.Contains(blocks, b) || s.g.LoopOf(b) != s.g.Parent(st.loop) {
				continue
			}
			if s.g.Dominates(b, blocks[0]) {
				if len(s.g.Succs(b)) == 1 && !s.g.IsHeader(b) {
					blocks = append(blocks, b)
				}
				continue
			}
			at := s.f.Terminator(b)
			if cond, _, _ := s.f.CondBr(at); cond != 0 && st.start.compare(st.end) != 0 &&
				(test != 0 && s.isCopy(st, at, test) || s.language != rust && s.positionOf(at) == st.start) {
				return true
			}
			blocks = append(blocks, b)
		}
	}
	return false
}

package source

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// LLVM joins a break at the top of the body to the loop's own test, in a branch that keeps the location of that test. But the pass
// which takes the break has begun the body. This file looks for the signs of such a branch.

// joinsBreak reports whether a guard, or a test that stands where the controlling one does, may also be that of a break.
func (s *Func) joinsBreak(st *Statement, tests []ir.Block, test ir.Block) bool {
	if slices.ContainsFunc(st.Guards, func(guard Branch) bool { return s.holdsBreak(st, guard.At) }) {
		return true
	}
	return slices.ContainsFunc(tests, func(b ir.Block) bool {
		branch := s.f.Terminator(b)
		if test == 0 { // it may have been joined to a last one in turn
			return slices.Contains(s.g.Latches(st.loop), b) && slices.ContainsFunc(s.conditions(branch), func(v ir.Value) bool {
				return s.f.IsInstr(v) && (s.positionOf(v).scope == "" || s.positionOf(v) == s.positionOf(branch)) && s.comparesWithLeast(st, v)
			})
		}
		return (b == test || s.isCopy(st, branch, test)) && s.holdsBreak(st, branch)
	})
}

func (s *Func) holdsBreak(st *Statement, branch ir.Value) bool {
	parts := s.conditions(branch)
	inLoop := s.g.InLoop(st.loop, s.f.BlockOf(branch))
	if !inLoop && len(parts) < 2 {
		return false // the count tells; see IsOfHead
	}
	return slices.ContainsFunc(parts, func(v ir.Value) bool {
		if s.f.Op(v) == ir.OpPhi && s.language == rust { // the break may have become the iterator's answer
			return slices.ContainsFunc(s.f.Args(v), func(input ir.Value) bool { return s.f.Op(input) == ir.OpICmp && s.positionOf(input).scope == "" })
		} else if !s.f.IsInstr(v) || s.f.Op(v) == ir.OpPhi {
			return false
		}
		p, located := s.seenIn(st.start.frame, v)
		switch {
		case !located:
			return inLoop || s.language != rust
		case s.positionOf(v) == s.positionOf(branch):
			return inLoop && s.replacesSeveral(st, v)
		case s.language == rust:
			return p.line > st.start.line && p.compare(st.end) <= 0 && s.Line(branch) < p.line
		}
		return p.compare(st.start) > 0 && p.compare(st.end) <= 0 && !s.inHead(st, p)
	})
}

// comparesWithLeast reports whether a comparison is with the least of several counts or bounds, which LLVM has worked out.
func (s *Func) comparesWithLeast(st *Statement, cond ir.Value) bool {
	f := s.f
	if f.Op(cond) != ir.OpICmp || st.start.compare(st.end) == 0 || s.positionOf(cond).frame != st.start.frame && s.positionOf(cond).scope != "" {
		return false
	}
	for operands, i := slices.Clone(f.Args(cond)), 0; i < min(len(operands), maxCopied); i++ {
		switch v := operands[i]; {
		case !f.IsInstr(v) || len(f.DebugUses(v)) > 0: // the program itself has computed it
		case s.positionOf(v).frame != st.start.frame && s.positionOf(v).scope != "":
		case f.Intrinsic(v) == ir.UMin, // without a guard, the others may only keep one count from being negative
			slices.Contains([]ir.Intrinsic{ir.SMin, ir.UMax, ir.SMax}, f.Intrinsic(v)) && (len(st.Guards) > 0 || s.positionOf(v).scope == ""):
			return true
		case f.Op(v) == ir.OpAdd || f.Op(v).IsCast():
			operands = append(operands, f.Arg(v, 0))
		}
	}
	return false
}

// replacesSeveral reports whether a comparison that stands where its branch does may have been made of several. In C and C++
// only a test for zero stands at the keyword by right.
func (s *Func) replacesSeveral(st *Statement, cond ir.Value) bool {
	f := s.f
	if s.comparesWithLeast(st, cond) {
		return true
	}
	testsZero := func(v ir.Value) bool {
		if f.Op(v) != ir.OpICmp || !f.Pred(v).IsEquality() || s.positionOf(v) != st.start {
			return false
		}
		c, isInt := f.Int(f.Arg(v, 1))
		return isInt && c.IsZero() || f.Op(f.Arg(v, 1)) == ir.OpNull
	}
	return s.language != rust && f.Op(cond) == ir.OpICmp && st.start.compare(st.end) != 0 && s.positionOf(cond) == st.start && !testsZero(cond) &&
		!slices.ContainsFunc(st.Guards, func(guard Branch) bool { return slices.ContainsFunc(s.conditions(guard.At), testsZero) })
}

// conditions returns the first few parts that a branch's condition joins with and and or, or else that condition.
// What an inlined callee has joined, as the iterator of a range does, is one part.
func (s *Func) conditions(branch ir.Value) (found []ir.Value) {
	cond, _, _ := s.f.CondBr(branch)
	for parts, i := []ir.Value{cond}, 0; cond != 0 && i < min(len(parts), maxCopied); i++ {
		switch v := parts[i]; {
		case s.f.IsConst(v) || s.f.Type(v) != ir.I1:
		case (s.f.Op(v) == ir.OpSelect || s.f.Op(v) == ir.OpAnd || s.f.Op(v) == ir.OpOr) && !s.isInlinedAt(v, branch):
			parts = append(parts, s.f.Args(v)...)
		default:
			found = append(found, v)
		}
	}
	return found
}

// isInlinedAt reports whether v is of a call that the code around a branch makes, or of the system's code like the branch itself.
func (s *Func) isInlinedAt(v, branch ir.Value) bool {
	p := s.positionOf(v)
	return p.frame != "" && (p.frame != s.positionOf(branch).frame || s.language == rust && s.m.IsSystem(s.location(p)))
}

// joinsLostTest reports whether the loop ends with a branch that joins several tests, of which one is made anew in each
// pass and has lost its location. That is what becomes of a first test that rotation has put behind the last.
func (s *Func) joinsLostTest(st *Statement) bool {
	parts := s.conditions(s.f.Terminator(s.g.Latches(st.loop)[0]))
	return len(parts) > 1 && slices.ContainsFunc(parts, func(v ir.Value) bool {
		return s.f.IsInstr(v) && s.g.InLoop(st.loop, s.f.BlockOf(v)) && s.positionOf(v).line == 0
	})
}

// IsOfHead reports whether a condition that a guard tests is shown to come from the controlling expression. Another may be
// that of a break which unswitching has joined to the guard: it then has no location, or has taken the guard's own.
func (s *Func) IsOfHead(cond, guard ir.Value, l flow.Loop) bool {
	st := s.Statement(l)
	if !s.f.IsInstr(cond) || s.positionOf(cond) == s.positionOf(guard) || s.TestsInterval(cond) {
		return false
	}
	p, located := s.seenIn(st.start.frame, cond)
	at, _ := s.seenIn(st.start.frame, guard)
	return located && (p == at || s.language != rust && p.compare(st.start) > 0 && p.compare(st.end) <= 0 && s.inHead(st, p))
}

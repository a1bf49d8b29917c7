package source

import (
	"iter"
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// This file reads what an optimiser has done to a loop statement from the locations that it left.

// Above yields the branches that must go one way for l to be entered, nearest first.
func (s *Func) Above(l flow.Loop) iter.Seq[Branch] {
	return func(yield func(Branch) bool) {
		b := s.g.Header(l)
		for n := 0; n < maxBranches && s.g.Idom(b) != 0; b = s.g.Idom(b) {
			at := s.f.Terminator(s.g.Idom(b))
			if cond, yes, no := s.f.CondBr(at); cond != 0 {
				if n++; yes != no && s.g.EdgeDominates(flow.Edge{From: s.g.Idom(b), To: b}, b) && !yield(Branch{at, yes == b}) {
					return
				}
			}
		}
	}
}

// Precedes reports whether a branch above a loop is known to lie before its statement, so that it has gone that way
// whenever the statement is entered. Another may be a guard that has lost its location, or part of a library call.
func (s *Func) Precedes(b Branch, l flow.Loop) bool {
	st := s.Statement(l)
	if st.start.line == 0 || len(st.Guards) == 0 && !st.isRotated && !s.endsWithTest(l) {
		return true
	}
	start, _ := s.outOfLibrary(st.start)
	cond, _, _ := s.f.CondBr(b.At)
	if s.f.Op(cond) != ir.OpICmp || s.TestsInterval(cond) || s.guardsAnother(b, l) { // it may join a guard to an earlier test
		return false
	}
	if s.language == rust && len(st.Guards) == 0 && s.joinsLostTest(st) && s.skips(b, l) {
		return false // the statement may begin before all that is left of it
	}
	p, inside := s.outTo(start.frame, s.positionOf(b.At))
	return p.line != 0 && (!inside || p.compare(start) < 0)
}

// skips reports whether the other way of a branch above a loop leads straight to where the loop ends.
func (s *Func) skips(b Branch, l flow.Loop) bool {
	return slices.ContainsFunc(s.g.Exits(l), func(exit flow.Edge) bool {
		return slices.ContainsFunc(s.f.Targets(b.At), func(to ir.Block) bool {
			return to == exit.To || slices.Equal(s.g.Succs(exit.To), []ir.Block{to}) ||
				len(s.g.Succs(to)) == 1 && slices.Equal(s.g.Succs(exit.To), s.g.Succs(to))
		})
	})
}

// findGuards looks above the loop for branches that stand where one of its tests does.
func (s *Func) findGuards(st *Statement, tests []ir.Block) {
	optimised := s.endsWithTest(st.loop)
	nearest, passed := true, false // passed says that a branch without a location lies between this one and the loop
	for branch := range s.Above(st.loop) {
		b := s.f.BlockOf(branch.At)
		if s.g.LoopOf(b) != s.g.CommonLoop(s.g.LoopOf(b), st.loop) {
			// It leaves an earlier loop, which may be of the same macro, or be a part that a loop around has been split into.
			if nearest && st.start.compare(st.end) != 0 && slices.ContainsFunc(tests, func(test ir.Block) bool { return s.isCopy(st, branch.At, test) }) {
				st.PartlyGuarded, st.Slack = true, 1
			}
			continue
		}
		st.Reshaped = st.Reshaped || optimised && s.runsBodyInstead(st, branch)
		isCopy, isMacro := func(test ir.Block) bool { return s.isCopy(st, branch.At, test) }, st.start.compare(st.end) == 0
		// Where the test has been copied to several paths, the loop ends with none, but its guard is still at the keyword.
		isTest := !isMacro && s.language != rust && (optimised && (s.endsTest(st, branch.At) || s.isPartOfTest(st, branch.At)) || s.positionOf(branch.At) == st.start)
		if slices.ContainsFunc(tests, isCopy) && (optimised || !isMacro) || isTest {
			if st.Guards = slices.Insert(st.Guards, 0, branch); s.g.LoopOf(b) == s.g.Parent(st.loop) {
				st.Entry, st.Reshaped = s.firstWriteOfTest(st, branch.At), st.Reshaped || passed
			}
			nearest = false
			continue
		}
		if slices.ContainsFunc(s.g.Succs(b), s.isDeadEnd) {
			continue
		}
		// Unswitching moves a test of the body in front of the loop, and the body then begins without it. The branch
		// keeps its location, or has none.
		p, ok := s.seenIn(st.start.frame, branch.At)
		inBody := ok && p.line > st.start.line && p.compare(st.end) <= 0
		unplaced := optimised && s.positionOf(branch.At).scope == "" && s.g.LoopOf(b) == s.g.Parent(st.loop)
		st.Reshaped = st.Reshaped || inBody || unplaced && nearest
		nearest, passed = false, passed || unplaced
	}
}

// firstWriteOfTest returns where a guard begins to change memory, as that of while (p->n--) does, or else the guard.
func (s *Func) firstWriteOfTest(st *Statement, guard ir.Value) ir.Value {
	for v := range s.f.Instrs(s.f.BlockOf(guard)) {
		if _, located := s.seenIn(st.start.frame, v); located && s.f.Effects(v).Any(ir.Writes) && s.f.Intrinsic(v) == ir.NotIntrinsic &&
			s.language != rust && st.mayBeInTest(s, v) {
			return v
		}
	}
	return guard
}

func (s *Func) isCopy(st *Statement, branch ir.Value, test ir.Block) bool {
	p, located := s.seenIn(st.start.frame, branch)
	q, _ := s.seenIn(st.start.frame, s.f.Terminator(test))
	return located && p == q && !s.leadsToPanic(st.loop, test)
}

// isGuarded reports whether a test has a copy in front of the loop, and so follows the body.
func (s *Func) isGuarded(st *Statement, test ir.Block) bool {
	return slices.ContainsFunc(st.Guards, func(guard Branch) bool { return s.isCopy(st, guard.At, test) })
}

// inHead reports whether a position within a statement of C or C++ is in its parentheses. Clang gives those of a for a second
// scope that begins at the keyword.
func (s *Func) inHead(st *Statement, p position) bool {
	return p.scope == st.start.scope || s.opensAt(p.scope, st.start)
}

// isPartOfTest reports whether a branch stands in the parentheses on a statement's first line, as that of an && does.
func (s *Func) isPartOfTest(st *Statement, branch ir.Value) bool {
	p, located := s.seenIn(st.start.frame, branch)
	return located && s.described && s.language != rust && p.line == st.start.line && p.compare(st.start) > 0 && p.compare(st.end) < 0 && s.inHead(st, p)
}

// inBody reports whether a position in the statement's frame lies on a line between its first and its end.
func (s *Func) inBody(st *Statement, p position) bool {
	return p.line > st.start.line && p.compare(st.end) < 0 && (s.language == rust || !s.inHead(st, p))
}

// sankPast reports whether an assignment that stands before a loop in the source has been moved behind it, with its record.
// The variable then seems to have its old value. The steps and tests of the loops around also stand before it, rightly.
func (s *Func) sankPast(st *Statement, v *variable) bool {
	if s.language == rust || !s.endsWithTest(st.loop) {
		return false
	}
	return slices.ContainsFunc(v.assignments, func(a assignment) bool {
		if !s.f.IsInstr(a.value) || s.f.Op(a.value) == ir.OpPhi || s.g.Position(a.value) < s.g.Position(st.Entry) {
			return false
		}
		p := s.positionOf(a.value)
		if p.frame != st.start.frame || p.line == 0 || p.compare(st.start) >= 0 {
			return false
		}
		for l := s.g.Parent(st.loop); l != flow.NoLoop; l = s.g.Parent(l) {
			if s.inHead(s.Statement(l), p) {
				return false
			}
		}
		return s.g.Position(a.before) > s.g.Position(st.Entry) && s.g.DefDominates(st.Entry, a.value)
	})
}

// lagsBehind reports whether a phi is what the test of a rotated loop, such as while (n--), has yet to step. LLVM records it
// as the variable's value in the body, where the step has been taken.
func (s *Func) lagsBehind(phi ir.Value) bool {
	f, l := s.f, s.g.LoopOfValue(phi)
	if s.language == rust || f.Op(phi) != ir.OpPhi || !s.g.IsHeader(f.BlockOf(phi)) || !s.endsWithTest(l) {
		return false
	}
	st := s.Statement(l)
	test, _, _ := f.CondBr(f.Terminator(s.g.Latches(l)[0]))
	inTest := func(v ir.Value) bool {
		if !f.IsInstr(v) || f.Op(v) != ir.OpAdd {
			return false
		}
		p := s.positionOf(v)
		return p.line == st.start.line && p.compare(st.start) > 0 && s.inHead(st, p) && (!st.isFor || f.IsInstr(test) && p.compare(s.positionOf(test)) <= 0)
	}
	stepped := false
	for i, input := range f.Args(phi) {
		if s.g.InLoop(l, f.Targets(phi)[i]) {
			stepped = stepped || inTest(input) || f.Op(input) == ir.OpPhi && f.BlockOf(input) == f.BlockOf(phi) && slices.ContainsFunc(f.Args(input), inTest)
		} else if inTest(input) {
			return false // it starts from the guard's step
		}
	}
	return stepped
}

// runsBodyInstead reports whether the other way of a branch above the loop holds a copy of some of its body, as it
// does after peeling or unswitching.
func (s *Func) runsBodyInstead(st *Statement, branch Branch) bool {
	_, yes, other := s.f.CondBr(branch.At)
	if !branch.Taken {
		other = yes
	}
	edge, blocks := flow.Edge{From: s.f.BlockOf(branch.At), To: other}, []ir.Block{other}
	for i := 0; i < min(len(blocks), maxCopied); i++ {
		if !s.g.EdgeDominates(edge, blocks[i]) || s.isDeadEnd(blocks[i]) {
			continue
		}
		for v := range s.f.Instrs(blocks[i]) {
			p, ok := s.seenIn(st.start.frame, v)
			isWork := s.f.Op(v) != ir.OpPhi && !s.f.Op(v).IsTerminator() && s.f.Intrinsic(v) == ir.NotIntrinsic ||
				s.f.Op(v) == ir.OpBr && s.inBody(st, p) // all that is left of a break
			if ok && isWork && p.compare(st.start) > 0 && p.compare(st.end) <= 0 && (!st.isFor || p.scope != st.start.scope) {
				return true
			}
		}
		blocks = append(blocks, s.g.Succs(blocks[i])...)
	}
	return false
}

// mayBeInTest reports whether an instruction in front of the loop may have been copied from its test.
func (st *Statement) mayBeInTest(s *Func, v ir.Value) bool {
	p, ok := s.outTo(st.start.frame, s.positionOf(v))
	if s.f.Op(v) == ir.OpPhi || !ok {
		return false
	}
	return p.line == 0 || p.compare(st.start) >= 0 && p.compare(st.end) <= 0 && (!st.isFor || p.scope != st.start.scope)
}

// bodyPrecedes reports whether the body is shown to run before a test that has no guard: code that stands after
// the test in the source runs before it in the loop. A single step is no sign, as an optimiser may merge the
// step of an otherwise empty body into the test's block without rotating anything.
func (s *Func) bodyPrecedes(st *Statement, test ir.Block) bool {
	f, frame := s.f, st.start.frame
	cond, _, _ := f.CondBr(f.Terminator(test))
	tested, steps := s.operandsWithin(cond, st.loop)
	last, _ := s.seenIn(frame, f.Terminator(test))
	for v := range tested {
		if p, ok := s.seenIn(frame, v); ok && !steps[v] && f.Op(v) != ir.OpPhi && p.compare(last) > 0 {
			last = p
		}
	}
	atEnd := slices.Contains(s.g.Latches(st.loop), test)
	// A front end gives the backedge of a for another scope than its test, and rotation gives it the test's.
	merged := atEnd || st.isFor && s.positionOf(f.Terminator(s.g.Latches(st.loop)[0])) == s.positionOf(f.Terminator(test))
	computed := 0
	for _, v := range s.located(st.loop) {
		p, ok := s.seenIn(frame, v)
		switch {
		case !ok || p.compare(last) <= 0 || s.g.Index(f.BlockOf(v)) > s.g.Index(test):
		case tested[v]:
			if merged && (st.isFor || p.line > last.line) {
				return true
			}
		case f.Effects(v).Any(ir.Reads | ir.Writes):
			return merged || f.Op(v) == ir.OpStore && p.line > last.line
		case merged && !f.Op(v).IsCast() && !f.Op(v).IsTerminator():
			if computed++; s.isUsedAfter(v, st.loop) {
				return true // the last pass has needed it
			}
		}
	}
	return computed > 1
}

// keepsFirstPhis reports whether a test reads a phi of the header that has a location. Rotation would have replaced it by one
// that has none.
func (s *Func) keepsFirstPhis(st *Statement, test ir.Block) bool {
	cond, _, _ := s.f.CondBr(s.f.Terminator(test))
	tested, _ := s.operandsWithin(cond, st.loop)
	for phi := range s.f.Phis(s.g.Header(st.loop)) {
		if tested[phi] && s.positionOf(phi).scope != "" {
			return true
		}
	}
	return false
}

func (s *Func) isUsedAfter(v ir.Value, l flow.Loop) bool {
	for use := range s.f.Uses(v) {
		if !s.g.InLoop(l, s.f.BlockOf(use.User)) {
			return true
		}
	}
	return false
}

// operandsWithin returns the instructions of l that v is computed from in one iteration, and those of them that
// are the next values of the header's phis.
func (s *Func) operandsWithin(v ir.Value, l flow.Loop) (operands, steps map[ir.Value]bool) {
	operands, steps = map[ir.Value]bool{}, map[ir.Value]bool{}
	for pending := []ir.Value{v}; len(pending) > 0; pending = pending[1:] {
		if v = pending[0]; !operands[v] && s.f.IsInstr(v) && s.g.InLoop(l, s.g.BlockOf(v)) {
			if operands[v] = true; s.f.Op(v) != ir.OpPhi || s.g.BlockOf(v) != s.g.Header(l) {
				pending = append(pending, s.f.Args(v)...)
			}
		}
	}
	for phi := range s.f.Phis(s.g.Header(l)) {
		for _, next := range s.f.Args(phi) {
			steps[next] = operands[next]
		}
	}
	return operands, steps
}

// withoutTest handles a loop whose body begins with the statement: a do, an endless loop, or one of gotos. If it
// has been rotated at a break, the part of the body before that runs once more than the header.
func (s *Func) withoutTest(st *Statement, tests []ir.Block) {
	for v := range s.f.Instrs(s.f.BlockOf(st.Entry)) { // what is merely hoisted loses its location
		if p, ok := s.seenIn(st.start.frame, v); ok && s.language != rust && s.f.Op(v) != ir.OpPhi && s.inBody(st, p) && !s.g.InLoop(st.loop, s.f.BlockOf(v)) {
			st.Inexact, st.Slack = true, 1
		}
	}
	if !s.endsWithTest(st.loop) || len(tests) == 0 {
		return
	}
	// An if has a scope of its own, so a last test that has none is that of a do.
	last := tests[len(tests)-1]
	p := s.positionOf(s.f.Terminator(last))
	isDo := s.described && s.language != rust && p.line != 0 && p.scope == st.start.scope && p.frame == st.start.frame
	// A guard that has been found always to pass leaves its location on the way into the loop.
	entry, located := s.seenIn(st.start.frame, st.Entry)
	hadGuard := located && entry.compare(st.start) > 0 && entry.compare(st.end) < 0 && s.language != rust
	if len(st.Guards) > 0 || st.isFor || hadGuard || !isDo && s.bodyPrecedes(st, last) {
		st.Inexact, st.Slack = true, 1
	}
	// The branch at a while's keyword may have been merged into that of an && before it, which the body need not follow.
	st.Inexact = st.Inexact || !isDo && slices.ContainsFunc(tests, func(b ir.Block) bool { return s.isPartOfTest(st, s.f.Terminator(b)) })
}

// isReshaped looks for the traces of vectorising, peeling and unrolling.
func (s *Func) isReshaped(st *Statement, tests []ir.Block) bool {
	if !s.endsWithTest(st.loop) {
		return false
	}
	latch := s.f.Terminator(s.g.Latches(st.loop)[0])
	has := func(property string) bool { _, ok := s.f.LoopProperty(latch, "llvm.loop."+property); return ok }
	remainder := has("unroll.disable") && !s.readExtent(&Statement{loop: st.loop})
	if parent := s.g.Parent(st.loop); has("isvectorized") || has("peeled.count") || remainder ||
		parent != flow.NoLoop && s.language != rust && st.start.compare(st.end) != 0 && s.Statement(parent).start == st.start {
		return true
	}
	return len(tests) > 0 && s.isUnrolled(st)
}

// isSplit reports whether the backedges of one statement, such as those of its continues, have been made a nest of loops.
func (s *Func) isSplit(st *Statement, test ir.Block) bool {
	if s.language == rust {
		return s.isInnerPart(st, test)
	} else if st.start.compare(st.end) == 0 {
		return false
	}
	same := func(l flow.Loop) bool {
		other := Statement{loop: l}
		return l != flow.NoLoop && s.readExtent(&other) && other.start == st.start
	}
	for b := range s.g.OwnBlocks(st.loop) { // the outer header only leads to the inner one
		succs := s.g.Succs(b)
		if len(succs) == 1 && succs[0] != s.g.Header(st.loop) && s.g.IsHeader(succs[0]) && s.g.InLoop(st.loop, succs[0]) && same(s.g.LoopOf(succs[0])) {
			return true
		}
		break
	}
	return same(s.g.Parent(st.loop))
}

// isInnerPart is isSplit for Rust: the loop's test also ends the loop around it, which begins on the same line and has no
// test there of its own.
func (s *Func) isInnerPart(st *Statement, test ir.Block) bool {
	parent := s.g.Parent(st.loop)
	if test == 0 || parent == flow.NoLoop || !slices.ContainsFunc(s.g.Succs(test), func(b ir.Block) bool { return !s.g.InLoop(parent, b) }) {
		return false
	}
	outer := Statement{loop: parent}
	s.inferExtent(&outer)
	return outer.start.frame == st.start.frame && outer.start.line == st.start.line && s.testOnFirstLine(&outer, s.tests(parent)) == 0
}

// leavesEarly reports whether LLVM has worked out in front of a loop with no effects that an exit will be taken, and takes it
// at once.
func (s *Func) leavesEarly(st *Statement, tests []ir.Block) bool {
	return s.language != rust && slices.ContainsFunc(tests, func(test ir.Block) bool {
		cond, _, _ := s.f.CondBr(s.f.Terminator(test))
		return s.f.Op(cond) == ir.OpICmp && !s.g.InLoop(st.loop, s.f.BlockOf(cond)) && s.positionOf(cond).compare(st.start) == 0 && !s.leadsToPanic(st.loop, test)
	})
}

// isUnrolled reports whether all of a loop's work stands in it more than once. Steps and tests do not count, as
// those of the copies are merged.
func (s *Func) isUnrolled(st *Statement) bool {
	type work struct {
		position
		op ir.Op
	}
	accesses, arithmetic := map[work]int{}, map[work]int{}
	for _, v := range s.located(st.loop) {
		p, op := s.positionOf(v), s.f.Op(v)
		switch {
		case st.start.compare(st.end) == 0 && p.compare(st.start) == 0:
			return false // in a macro everything has one location
		case s.f.Effects(v).Any(ir.Reads|ir.Writes) && s.f.Intrinsic(v) == ir.NotIntrinsic:
			accesses[work{p, op}]++
		case op.IsBinary() && op != ir.OpAdd && op != ir.OpOr:
			arithmetic[work{p, op}]++
		}
	}
	if len(accesses) == 0 {
		accesses = arithmetic
	}
	for _, n := range accesses {
		if n == 1 {
			return false
		}
	}
	return len(accesses) > 0
}

package source

import (
	"cmp"
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A Statement says how a loop of the IR runs the body of the loop in the source.
type Statement struct {
	// Test is the block whose branch ends the controlling expression, if the body comes after it. If it is none,
	// each run of the header begins the body.
	Test ir.Block
	Body ir.Block // the block that begins the body
	// Entry is the instruction before which the statement is entered.
	Entry ir.Value
	// Guards are the copies of its tests that rotation has put in front of the loop, outermost first. Where one
	// fails, the statement is entered but the loop is not.
	Guards []Branch
	// PartlyGuarded says that there is another, on only some of the ways to the loop.
	PartlyGuarded bool

	// Slack is how often more the body may begin than the above says, where it cannot be told how the loop was rotated.
	Slack int
	// Inexact says that the above gives only a bound.
	Inexact bool
	// Reshaped says that the loop runs only some of the statement's iterations, or several at once.
	Reshaped bool
	// Unidentified says that the optimiser has left no sign of which statement the loop comes from.
	Unidentified bool

	loop       flow.Loop
	start, end position
	place      position // where it is said to be, if that is not its start
	isRotated  bool     // its test has been moved behind its body
	isFor      bool     // of C or C++, where the first clause has a scope of its own
}

// A Branch is a conditional branch, and the way that it goes.
type Branch struct {
	At    ir.Value
	Taken bool
}

// Statement returns what is known of the statement behind l.
func (s *Func) Statement(l flow.Loop) *Statement {
	if s.statements == nil {
		s.statements = make([]*Statement, s.g.NumLoops()+1)
	} else if st := s.statements[l]; st != nil {
		return st
	}
	header := s.g.Header(l)
	st := &Statement{loop: l, Body: header, Entry: s.f.FirstNonPhi(header)}
	if from := s.g.Entering(l); from != 0 {
		st.Entry = s.f.Terminator(from)
	}
	if s.statements[l] = st; s.HasLines() {
		s.locate(st)
	}
	if st.start.line == 0 {
		st.setTest(s, s.leadingExit(l))
	}
	return st
}

func (st *Statement) setTest(s *Func, test ir.Block) {
	if st.Test = test; test != 0 {
		succs := s.g.Succs(test)
		st.Body = succs[slices.IndexFunc(succs, func(b ir.Block) bool { return s.g.InLoop(st.loop, b) })]
	}
}

// tests returns the blocks that choose between leaving l and going on, in every iteration, in order.
func (s *Func) tests(l flow.Loop) (tests []ir.Block) {
	for _, exit := range s.g.Exits(l) {
		skipped := func(latch ir.Block) bool { return !s.g.Dominates(exit.From, latch) }
		if cond, _, _ := s.f.CondBr(s.f.Terminator(exit.From)); cond != 0 && s.g.LoopOf(exit.From) == l && !slices.ContainsFunc(s.g.Latches(l), skipped) {
			tests = append(tests, exit.From)
		}
	}
	slices.SortFunc(tests, func(a, b ir.Block) int { return s.g.Index(a) - s.g.Index(b) })
	return tests
}

func (s *Func) endsWithTest(l flow.Loop) bool {
	return slices.ContainsFunc(s.g.Latches(l), func(latch ir.Block) bool {
		return slices.ContainsFunc(s.g.Succs(latch), func(b ir.Block) bool { return !s.g.InLoop(l, b) })
	})
}

// leadingExit guesses the test of a loop that has no source: the first, if nothing is written before it and
// the loop does not end with another.
func (s *Func) leadingExit(l flow.Loop) ir.Block {
	if s.endsWithTest(l) {
		return 0
	}
	tests := s.tests(l)
	if len(tests) == 0 {
		return 0
	}
	for _, b := range s.g.Blocks(l) {
		if s.g.Index(b) > s.g.Index(tests[0]) {
			continue
		}
		for v := range s.f.Instrs(b) {
			if s.f.Op(v) == ir.OpStore || s.g.LoopOf(b) != l {
				return 0
			}
		}
	}
	return tests[0]
}

// locate finds the statement's extent and its controlling test.
func (s *Func) locate(st *Statement) {
	tests, test := s.tests(st.loop), ir.Block(0)
	marked := s.readExtent(st)
	if !marked {
		if marked = s.inferExtent(st); st.start.line == 0 {
			return
		}
	}
	if i := slices.IndexFunc(tests, func(b ir.Block) bool { return marked && s.endsTest(st, s.f.Terminator(b)) }); i >= 0 {
		test = tests[i]
	} else if !marked && s.language == rust {
		test = s.testOnFirstLine(st, tests)
	}
	s.findGuards(st, tests)
	switch {
	case test == 0 && len(st.Guards) == 1 && s.endsTest(st, st.Guards[0].At) && s.endsWithTest(st.loop):
		// It has been rotated, and its test then merged with that of a break. If what is left stands in the body alone, as
		// the guard of an inner loop may, the last pass has been found to do nothing and has been dropped.
		last, _, _ := s.f.CondBr(s.f.Terminator(s.g.Latches(st.loop)[0]))
		if p, ok := s.seenIn(st.start.frame, last); ok && s.language != rust && s.f.Op(last) == ir.OpICmp && !s.inHead(st, p) {
			st.Inexact, st.Slack = true, 1
		}
	case test == 0:
		s.withoutTest(st, tests)
	case s.language == rust && s.placeAmongAdaptors(st, tests, test):
	case s.isGuarded(st, test) || !s.keepsFirstPhis(st, test) && s.bodyPrecedes(st, test):
	case slices.Contains(s.g.Latches(st.loop), test):
		st.Inexact = true // it may have been rotated, or may have an empty body
	default:
		st.setTest(s, test)
	}
	st.PartlyGuarded = st.PartlyGuarded || st.Test == 0 && s.hasPartialGuard(st, test)
	st.isRotated = st.Test == 0 && (test != 0 || len(st.Guards) > 0 || st.PartlyGuarded)
	if s.joinsBreak(st, tests, test) {
		// The pass that takes the break begins the body: the last one if the test comes first, and else one more.
		if st.Test == 0 || len(st.Guards) > 0 {
			st.Slack = 1
		}
		st.Inexact, st.Test, st.Body = true, 0, s.g.Header(st.loop)
	}
	st.Inexact = st.Inexact || s.language == rust && (test != 0 && s.maySkipItems(st, test) || s.switchesInHead(st))
	st.Reshaped = st.Reshaped || s.isReshaped(st, tests) || s.isSplit(st, test) || s.leavesEarly(st, tests) || s.followsOwnSwitch(st) ||
		s.mayBeUnswitched(st)
}

// endsTest reports whether a branch is the one that ends the controlling expression. Clang puts that of a while at
// the keyword, and that of a for in the for's own scope. Every if has a scope of its own, which tells them apart even
// within one macro.
func (s *Func) endsTest(st *Statement, branch ir.Value) bool {
	p := s.positionOf(branch)
	return p == st.start || st.isFor && p.scope == st.start.scope && p.frame == st.start.frame && p.line != 0
}

// Place returns the user's own line for a loop: where it begins, or the call that it was inlined at from the
// system's code. Function is then the name of what was called. There may be no such line.
func (s *Func) Place(l flow.Loop) (at ir.Location, function string) {
	if !s.HasLines() {
		return ir.Location{}, ""
	}
	st := s.Statement(l)
	where, function := s.entersLibrary(cmp.Or(st.place, st.start))
	if where.scope == "" {
		return ir.Location{}, ""
	}
	return s.location(where), function
}

// Checksum returns the MD5 sum that the file of [Func.Place] had when it was compiled, in hexadecimal, or "".
func (s *Func) Checksum(l flow.Loop) string {
	if !s.HasLines() {
		return ""
	}
	where, _ := s.outOfLibrary(s.Statement(l).start)
	return s.checksumOf(where.scope)
}

func (s *Func) checksumOf(scope ir.Metadata) string {
	if file := s.m.FileOf(s.m.Node(scope)); file.Kind != "" && file.Field("checksumkind") == "CSK_MD5" {
		return file.Field("checksum").Text()
	}
	return ""
}

// Line returns the user's own line for an instruction, or 0.
func (s *Func) Line(v ir.Value) int {
	if !s.HasLines() {
		return 0
	}
	p, _ := s.outOfLibrary(s.positionOf(v))
	return p.line
}

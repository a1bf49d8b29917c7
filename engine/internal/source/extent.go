package source

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// This file finds where a loop's statement begins and ends.

// readExtent reads the two locations that clang gives each loop.
func (s *Func) readExtent(st *Statement) bool {
	for _, latch := range s.g.Latches(st.loop) {
		var extent []position
		for operand := range s.m.Node(s.f.Metadata(s.f.Terminator(latch), "llvm.loop")).Operands() {
			if s.m.Node(operand).Kind == "DILocation" {
				extent = append(extent, s.position(operand))
			}
		}
		if len(extent) == 0 || extent[0].line == 0 {
			continue
		}
		// Merging blocks can hand the mark of an inner loop to the backedge of an outer one.
		if p := s.positionOf(s.f.Terminator(latch)); p.frame == extent[0].frame && p.line != 0 && p.compare(extent[0]) < 0 && !s.g.Innermost(st.loop) {
			continue
		}
		st.Reshaped = st.Reshaped || st.start.line != 0 && st.start != extent[0] // two statements share a header
		st.start, st.end = extent[0], extent[len(extent)-1]
	}
	st.isFor = s.opensAt(st.start.scope, st.start) && st.start.compare(st.end) != 0
	return st.start.line != 0
}

// inferExtent takes a loop to reach from its earliest instruction to its latest, in the innermost frame that holds
// them all. One of gotos begins at its label. It reports whether it has found the keyword of a for or while of clang's.
func (s *Func) inferExtent(st *Statement) bool {
	var frame ir.Metadata
	located := s.located(st.loop)
	for i, v := range located {
		p := s.positionOf(v)
		if i == 0 {
			frame = p.frame
		}
		for depth := 0; frame != "" && depth < maxNesting; depth++ {
			if _, inside := s.outTo(frame, p); inside {
				break
			}
			frame = s.position(frame).frame
		}
	}
	switch st.start, st.end = s.span(frame, located); {
	case s.language == rust:
		st.place = s.besideInnerLoops(st, located)
	case s.startAtLabel(st):
	case st.start.compare(st.end) == 0: // a macro's, or the compiler's own, such as the loop that constructs an array
	case s.startsAtKeyword(st, located):
		return true
	default: // clang marks every loop statement, so this one has lost its mark, and perhaps all code of its own with it
		st.place, st.Unidentified = s.besideInnerLoops(st, located), s.described
	}
	return false
}

// startsAtKeyword reports whether the earliest place in a loop is that of a test or a backedge of its own, and not that of an
// if, which would have a scope that begins on that line. So has a for, but it has a second one that begins at the same place.
func (s *Func) startsAtKeyword(st *Statement, located []ir.Value) bool {
	at := func(b ir.Block) bool { return s.g.LoopOf(b) == st.loop && s.positionOf(s.f.Terminator(b)) == st.start }
	if !s.described || !slices.ContainsFunc(s.tests(st.loop), at) && !slices.ContainsFunc(s.g.Latches(st.loop), at) {
		return false
	}
	st.isFor = s.opensAt(st.start.scope, st.start) && slices.ContainsFunc(located, func(v ir.Value) bool {
		scope := s.positionOf(v).scope
		return s.parent(scope) == st.start.scope && s.opensAt(scope, st.start)
	})
	block := s.m.Node(st.start.scope)
	return st.isFor || block.Kind == "DISubprogram" || int(number(block.Field("line"))) < st.start.line
}

// opensAt reports whether a scope is a block that begins at a position.
func (s *Func) opensAt(scope ir.Metadata, p position) bool {
	block := s.m.Node(scope)
	return block.Kind == "DILexicalBlock" && int(number(block.Field("line"))) == p.line && int(number(block.Field("column"))) == p.column
}

// span returns the earliest and the latest place of some instructions in a frame.
func (s *Func) span(frame ir.Metadata, instrs []ir.Value) (start, end position) {
	for _, v := range instrs {
		if p, ok := s.seenIn(frame, v); ok {
			if start.line == 0 || p.compare(start) < 0 {
				start = p
			}
			if p.compare(end) > 0 {
				end = p
			}
		}
	}
	return start, end
}

// startAtLabel begins a loop of gotos at its label: the one that its header is named after, or else the earliest, which must
// stand before all its code. Others may be what is left of inner loops. If code runs before the label, the loop has been
// rotated, and the body may begin once more than the header runs.
func (s *Func) startAtLabel(st *Statement) bool {
	var label position
	var records []ir.Record
	atTop, heads, named := true, false, false
	for b := range s.g.OwnBlocks(st.loop) {
		for v := range s.f.Instrs(b) {
			records = s.f.AppendRecords(records[:0], v)
			for _, r := range records {
				if d := s.f.Debug(r); d.Kind == ir.DebugLabel && !named {
					p := s.position(recordLocation(d))
					if p.frame != st.start.frame || p.line == 0 {
						continue
					}
					named = atTop && s.m.Node(d.Variable).Field("name").Text() == s.f.BlockName(b)
					if named || p.compare(st.start) <= 0 && (label.line == 0 || p.compare(label) < 0) {
						label, heads = p, atTop
					}
				}
			}
			atTop = atTop && s.f.Op(v) == ir.OpPhi
		}
	}
	if label.line == 0 {
		return false
	}
	if !heads {
		st.Inexact, st.Slack = true, 1
	}
	if st.place = label; label.compare(st.start) < 0 {
		st.start = label
	}
	return true
}

// besideInnerLoops returns a place for a loop whose first line is that of a loop within it: the first after that loop.
// It returns none if the loop's start will do, or nothing better is known.
func (s *Func) besideInnerLoops(st *Statement, located []ir.Value) (place position) {
	frame, at := st.start.frame, st.start
	for _, exit := range s.g.Exits(st.loop) {
		if p, _ := s.seenIn(frame, s.f.Terminator(exit.From)); s.language == rust && p.line == at.line && !s.isDeadEnd(exit.To) {
			return place // its own test is there, and the loops within are those of its adaptors or its continues
		}
	}
	var inner [][2]position
	for _, b := range s.g.Blocks(st.loop) {
		if l := s.g.LoopOf(b); s.g.Header(l) == b && s.g.Parent(l) == st.loop {
			start, end := s.span(frame, s.located(l))
			inner = append(inner, [2]position{start, end})
		}
	}
	for range inner {
		i := slices.IndexFunc(inner, func(l [2]position) bool { return l[0].line <= at.line && at.line <= l[1].line })
		if i < 0 {
			break
		}
		located = slices.DeleteFunc(located, func(v ir.Value) bool {
			p, _ := s.seenIn(frame, v)
			return p.line <= inner[i][1].line
		})
		at, _ = s.span(frame, located)
		place = at
	}
	return place
}

// testOnFirstLine returns the test that controls a loop of Rust's: the last of those that stand first on its first line.
func (s *Func) testOnFirstLine(st *Statement, tests []ir.Block) (test ir.Block) {
	var earliest position
	for _, b := range tests {
		if p, ok := s.seenIn(st.start.frame, s.f.Terminator(b)); ok && p.line == st.start.line && !s.leadsToPanic(st.loop, b) {
			if test == 0 || p.compare(earliest) <= 0 {
				test, earliest = b, p
			}
		}
	}
	return test
}

// located returns the instructions of l that have a line, phis apart.
func (s *Func) located(l flow.Loop) (found []ir.Value) {
	for _, b := range s.g.Blocks(l) {
		for v := range s.f.Instrs(b) {
			if s.f.Op(v) != ir.OpPhi && s.positionOf(v).line != 0 {
				found = append(found, v)
			}
		}
	}
	return found
}

// LoopLocation is [ir.Func.LoopLocation], except where that would be the place of another statement.
func LoopLocation(f *ir.Func, g *flow.Graph, l flow.Loop) ir.Location {
	if f.Global.Subprogram != "" {
		if s := Describe(f, g); !s.readExtent(&Statement{loop: l}) {
			if p, _ := s.outTo("", s.Statement(l).place); p.line != 0 {
				return s.location(p)
			}
		}
	}
	return f.LoopLocation(g.Header(l), g.Latches(l))
}

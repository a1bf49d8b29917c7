package ir

import (
	"strconv"
	"strings"
)

// Location is a place in a source file. Line is 0 if it is unknown.
type Location struct {
	Directory, File string
	Line, Column    int
}

// String returns file:line:column, or "" for an unknown location.
func (l Location) String() string {
	if l.Line == 0 {
		return ""
	}
	s := l.File + ":" + strconv.Itoa(l.Line)
	if l.Column > 0 {
		s += ":" + strconv.Itoa(l.Column)
	}
	return s
}

// TextLocation returns the line and column of an offset into Module.Text.
func (m *Module) TextLocation(offset int) Location {
	before := m.Text[:offset]
	return Location{
		File: m.Path, Line: 1 + strings.Count(before, "\n"), Column: len(before) - strings.LastIndexByte(before, '\n'),
	}
}

// Location returns where debug information says that v came from.
func (f *Func) Location(v Value) Location { return f.Module.LocationOf(f.Metadata(v, "dbg")) }

// LoopLocation returns where a loop begins: where the !llvm.loop of one of its latches says, or else
// at the earliest place in its header and its latches' branches, since rotation moves the test to the end.
func (f *Func) LoopLocation(header Block, latches []Block) Location {
	m := f.Module
	for _, latch := range latches {
		for operand := range m.Node(f.Metadata(f.Last(latch), "llvm.loop")).Operands() {
			if m.Node(operand).Kind == "DILocation" {
				return m.LocationOf(operand)
			}
		}
	}
	var first Location
	consider := func(v Value) {
		at := m.LocationOf(m.outermostCall(f.Metadata(v, "dbg")))
		if at.Line != 0 && (first.Line == 0 || at.Line < first.Line || at.Line == first.Line && at.Column < first.Column) {
			first = at
		}
	}
	for v := f.First(header); v != 0 && f.Global.Subprogram != ""; v = f.Next(v) {
		if f.Op(v) != OpPhi {
			consider(v)
		}
	}
	for _, latch := range latches {
		if cond, _, _ := f.CondBr(f.Last(latch)); cond != 0 {
			consider(f.Last(latch))
		}
	}
	return first
}

// outermostCall follows a location out of inlined code, such as that of Rust's iterators.
func (m *Module) outermostCall(location Metadata) Metadata {
	const maxInlineDepth = 1000 // ends the walk on locations that form a cycle
	for range maxInlineDepth {
		caller := m.Node(location).Field("inlinedAt")
		if m.Node(caller).Kind == "" {
			break
		}
		location = caller
	}
	return location
}

// maxScopeDepth ends the search for a file in scopes that form a cycle.
const maxScopeDepth = 64

// LocationOf returns the place that a DILocation, a DISubprogram or a variable names.
func (m *Module) LocationOf(md Metadata) Location {
	var l Location
	node := m.Node(md)
	if node.Kind == "" {
		return l
	}
	l.Line, _ = strconv.Atoi(string(node.Field("line")))
	l.Column, _ = strconv.Atoi(string(node.Field("column")))
	if file := m.FileOf(node); file.Kind != "" {
		l.Directory, l.File = file.Field("directory").Text(), file.Field("filename").Text()
	}
	return l
}

// FileOf returns the DIFile of a node, or of the nearest scope around it that has one.
func (m *Module) FileOf(node Node) Node {
	for i := 0; i < maxScopeDepth && node.Kind != ""; i++ {
		if file := m.Node(node.Field("file")); file.Kind != "" {
			return file
		}
		node = m.Node(node.Field("scope"))
	}
	return Node{}
}

// SourceName returns the name of the source variable that v is or holds, or "". Of several it takes
// the one described first in the input.
func (f *Func) SourceName(v Value) string {
	if f.IsConst(v) {
		return ""
	}
	for _, r := range f.DebugUses(v) {
		d := f.Debug(r)
		if plain := !d.List && f.Module.Node(d.Expr).body == ""; plain || d.Address == v {
			if name := f.Module.Node(d.Variable).Field("name").Text(); name != "" {
				return name
			}
		}
	}
	return ""
}

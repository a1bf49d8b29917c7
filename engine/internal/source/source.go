// Package source reads debug information, and owns what the source calls things: which variable holds a
// value at a point, how a place in memory is written, and which statement a loop came from.
//
// A wrong name is a wrong answer, so every question may go unanswered. No count depends on this package.
package source

import (
	"strconv"
	"strings"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// Limits on work. They also end walks over metadata that forms a cycle.
const (
	maxNesting  = 64   // of scopes, inlined calls and types
	maxSearch   = 4096 // blocks searched for a variable's last assignments
	maxCopied   = 8    // blocks searched for a copy of a loop's body
	maxBranches = 48   // dominators of a loop whose branches are read
)

// A Func describes one state of a function. It reads on demand, so it is for one goroutine at a time.
type Func struct {
	f *ir.Func
	g *flow.Graph
	m *ir.Module

	described bool // it has variables and types, and not only lines
	language  language

	positions  map[ir.Metadata]position
	parents    map[ir.Metadata]ir.Metadata // by scope
	types      map[ir.Metadata]*Type
	variables  map[ir.Metadata][]*variable // by frame; nil until needed
	retained   map[ir.Metadata][]*variable // by a function's list of them
	statements []*Statement                // by loop
	optimised  *bool                       // nil until needed

	// By function of the source:
	tokens map[ir.Metadata][]token
	hidden map[ir.Metadata][]hider
	uses   map[ir.Metadata]map[string][]use
}

type language uint8

const (
	c language = iota
	cpp
	rust
)

// Describe prepares to answer questions about f, whose graph is g.
func Describe(f *ir.Func, g *flow.Graph) *Func {
	s := &Func{f: f, g: g, m: f.Module}
	if !s.HasLines() {
		return s
	}
	s.positions, s.parents = map[ir.Metadata]position{}, map[ir.Metadata]ir.Metadata{}
	s.types = map[ir.Metadata]*Type{}
	s.retained = map[ir.Metadata][]*variable{}
	s.tokens, s.hidden, s.uses = map[ir.Metadata][]token{}, map[ir.Metadata][]hider{}, map[ir.Metadata]map[string][]use{}
	unit := s.m.Node(s.m.Node(f.Global.Subprogram).Field("unit"))
	s.described = unit.Field("emissionKind") == "FullDebug"
	switch name := string(unit.Field("language") + unit.Field("sourceLanguageName")); {
	case strings.Contains(name, "Rust"):
		s.language = rust
	case strings.Contains(name, "plus_plus"):
		s.language = cpp
	}
	return s
}

// HasLines reports whether debug information ties the function to a source file.
func (s *Func) HasLines() bool { return s.f.Global.Subprogram != "" }

// HasNames reports whether debug information also describes its variables and types.
func (s *Func) HasNames() bool { return s.described }

// IsCPlusPlus reports whether the function was written in C++.
func (s *Func) IsCPlusPlus() bool { return s.language == cpp }

// IsRust reports whether the function was written in Rust.
func (s *Func) IsRust() bool { return s.language == rust }

// PlainName returns the name that the IR gives v, without its sigil where it then cannot be taken for a
// number, an operation or an iteration number such as k1.
func PlainName(f *ir.Func, v ir.Value) string {
	const digits = "0123456789"
	name := f.Name(v)
	odd := func(c rune) bool { return c > 'z' || c == '-' || !ir.IsNameByte(byte(c)) }
	isIteration := name != "k" && strings.TrimRight(name, digits) == "k"
	if name == "" || strings.IndexAny(name, digits) == 0 || strings.ContainsFunc(name, odd) || isIteration || f.IsConst(v) {
		return f.Ref(v)
	}
	return name
}

func number(md ir.Metadata) int64 {
	n, _ := strconv.ParseInt(string(md), 10, 64)
	return n
}

package source

import (
	"cmp"

	"scevscript/engine/internal/ir"
)

// A position is a DILocation. Its line is 0 if the compiler has lost or merged it.
type position struct {
	line, column int
	scope        ir.Metadata
	frame        ir.Metadata // the location of the call that it was inlined at; none in the function's own code
}

func (p position) compare(q position) int {
	return cmp.Or(cmp.Compare(p.line, q.line), cmp.Compare(p.column, q.column))
}

func (s *Func) position(md ir.Metadata) position {
	p, ok := s.positions[md]
	if !ok && md != "" {
		node := s.m.Node(md)
		p = position{int(number(node.Field("line"))), int(number(node.Field("column"))), node.Field("scope"), node.Field("inlinedAt")}
		for range maxNesting { // these wrappers only tell copies of one scope apart
			scope := s.m.Node(p.scope)
			if scope.Kind != "DILexicalBlockFile" {
				break
			}
			p.scope = scope.Field("scope")
		}
		s.positions[md] = p
	}
	return p
}

func (s *Func) positionOf(v ir.Value) position {
	if v == 0 {
		return position{}
	}
	return s.position(s.f.Metadata(v, "dbg"))
}

// seenIn returns where v stands in a frame: for inlined code, at the call. It fails if v has no line there.
func (s *Func) seenIn(frame ir.Metadata, v ir.Value) (position, bool) {
	p, ok := s.outTo(frame, s.positionOf(v))
	return p, ok && p.line != 0
}

func (s *Func) outTo(frame ir.Metadata, p position) (position, bool) {
	for depth := 0; p.frame != frame; depth++ {
		if p.frame == "" || depth == maxNesting {
			return p, false
		}
		p = s.position(p.frame)
	}
	return p, true
}

// location returns p with its file.
func (s *Func) location(p position) ir.Location {
	at := s.m.LocationOf(p.scope)
	at.Line, at.Column = p.line, p.column
	return at
}

// outOfLibrary follows p out of the system's inlined code to the user's line. Where there is none, it stays.
func (s *Func) outOfLibrary(p position) (position, bool) {
	for q, depth := p, 0; q.scope != "" && depth < maxNesting; q, depth = s.position(q.frame), depth+1 {
		if !s.m.IsSystem(s.location(q)) {
			return q, true
		}
	}
	return p, false
}

// entersLibrary returns the user's own line for p, or none, and the library function that it calls there, if any.
func (s *Func) entersLibrary(p position) (where position, function string) {
	where, ok := s.outOfLibrary(p)
	if !ok {
		return position{}, ""
	}
	for depth := 0; p != where && depth < maxNesting; p, depth = s.position(p.frame), depth+1 {
		function = s.subprogram(p.scope).Field("name").Text()
	}
	return where, function
}

// parent returns the scope around a block, and none for a function.
func (s *Func) parent(scope ir.Metadata) ir.Metadata {
	parent, ok := s.parents[scope]
	if !ok {
		if node := s.m.Node(scope); node.Kind != "DISubprogram" {
			parent = node.Field("scope")
		}
		s.parents[scope] = parent
	}
	return parent
}

// enclosing returns a scope and those around it, up to its function.
func (s *Func) enclosing(scope ir.Metadata) (scopes []ir.Metadata) {
	for ; scope != "" && len(scopes) < maxNesting; scope = s.parent(scope) {
		scopes = append(scopes, scope)
	}
	return scopes
}

// subprogram returns the function that a scope lies in.
func (s *Func) subprogram(scope ir.Metadata) ir.Node {
	scopes := s.enclosing(scope)
	if len(scopes) == 0 {
		return ir.Node{}
	}
	return s.m.Node(scopes[len(scopes)-1])
}

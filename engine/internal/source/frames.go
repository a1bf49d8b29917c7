package source

import (
	"cmp"
	"regexp"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A Frame is a place in one function of the source.
type Frame struct {
	At       ir.Location
	Function string // its symbol if it has one, or else its name
}

// Frames returns where v came from, and then each call that it was inlined at.
func (s *Func) Frames(v ir.Value) (frames []Frame) {
	if !s.HasLines() {
		return nil
	}
	for p := s.positionOf(v); p.scope != "" && len(frames) < maxNesting; p = s.position(p.frame) {
		function := s.subprogram(p.scope)
		frames = append(frames, Frame{s.location(p), cmp.Or(function.Field("linkageName").Text(), function.Field("name").Text())})
	}
	return frames
}

// Extent returns where the statement behind l begins and ends.
func (s *Func) Extent(l flow.Loop) (start, end ir.Location) {
	if !s.HasLines() {
		return start, end
	}
	st := s.Statement(l)
	return s.location(st.start), s.location(st.end)
}

// Callee returns what the user's own line calls at an instruction: the library function that it was inlined from, or
// else the function that it calls itself. It is "" if there is no telling.
func (s *Func) Callee(call ir.Value) string {
	if s.HasLines() {
		if _, function := s.entersLibrary(s.positionOf(call)); function != "" {
			return regexp.MustCompile(`^(operator<<?)?[^<]*`).FindString(function) // without template arguments
		}
	}
	if callee := s.f.CalledFunc(call); callee != nil && callee.Intrinsic == ir.NotIntrinsic {
		return ShortName(callee.Name)
	}
	return ""
}

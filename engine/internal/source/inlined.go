package source

import (
	"cmp"
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// An Inlined is one call of a library's function, whose body the compiler has put in its place.
type Inlined struct {
	Function string // its symbol if it has one, or else its name
	frame    ir.Metadata
}

// InlinedAround returns the calls of the system's functions that v lies in, the outermost first. If the library has
// called the user's code in turn, only what that code called counts.
func (s *Func) InlinedAround(v ir.Value) []Inlined {
	if !s.HasLines() {
		return nil
	}
	return s.inlinedAround(s.positionOf(v))
}

// InlinedAroundLoop is InlinedAround for the statement behind a loop.
func (s *Func) InlinedAroundLoop(l flow.Loop) []Inlined {
	if !s.HasLines() {
		return nil
	}
	return s.inlinedAround(s.Statement(l).start)
}

func (s *Func) inlinedAround(p position) (calls []Inlined) {
	for ; p.frame != "" && len(calls) < maxNesting && s.m.IsSystem(s.location(p)); p = s.position(p.frame) {
		function := s.subprogram(p.scope)
		calls = append(calls, Inlined{cmp.Or(function.Field("linkageName").Text(), function.Field("name").Text()), p.frame})
	}
	slices.Reverse(calls)
	return calls
}

// Arguments returns what an inlined call was given, with none for what is lost. Both words of a slice count, as in a call.
func (s *Func) Arguments(call Inlined) (args []ir.Value) {
	if !s.described {
		return nil
	}
	params := slices.DeleteFunc(slices.Clone(s.variablesOf(call.frame)), func(v *variable) bool { return !v.isParam })
	slices.SortStableFunc(params, func(a, b *variable) int { return a.number - b.number })
	next := 1
	for _, v := range params {
		for ; next < v.number; next++ {
			args = append(args, 0)
		}
		next = v.number + 1
		first, words := len(args), 1
		for _, a := range v.assignments {
			words = max(words, min(int(a.offset/max(a.size, 1))+1, 2))
		}
		args = append(args, make([]ir.Value, words)...)
		for _, a := range slices.Backward(v.assignments) { // the first assignment is the argument
			if word := int(a.offset / max(a.size, 1)); word < words && a.value != 0 && s.f.Op(a.value) != ir.OpPoison && s.f.Op(a.value) != ir.OpUndef {
				args[first+word] = a.value
			}
		}
	}
	return args
}

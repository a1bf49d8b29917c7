package engine

import (
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/terms"
)

func (s *snapshot) terms() *terms.Analysis {
	if s.named == nil {
		s.named = terms.Analyze(s.Analysis)
	}
	return s.named
}

// stated returns a formula that is already in terms, or nil for none.
func (s *snapshot) stated(sum poly.Sum) *Formula {
	if sum == nil {
		return nil
	}
	if last := s.lastStated; last == nil || &last.sum[0] != &sum[0] {
		s.lastStated = &Formula{s: s, sum: sum, shown: sum, named: s.terms().Source.HasNames()}
	}
	return s.lastStated
}

// childAround returns the loop directly inside scope that holds b, or scope if there is none.
func (s *snapshot) childAround(b ir.Block, scope flow.Loop) flow.Loop {
	l := s.G.LoopOf(b)
	for l != scope && s.G.Parent(l) != scope {
		l = s.G.Parent(l)
	}
	return l
}

// Iterations returns how often the body of the source's loop begins, each time that loop is entered and then left
// without an exception, a panic or a failed assertion. Its terms are read on entry, after a for's first clause. It is nil unless that is
// known exactly and every value in it has a name there.
func (l Loop) Iterations() (*Formula, error) {
	return askLoop(l, func(s *snapshot, id flow.Loop) *Formula { return s.stated(s.terms().Iterations(id).Exact) })
}

// MaxIterations returns a bound on [Loop.Iterations], which is the count itself if that is known, or nil. It may
// rest on what the source language promises, such as the declared size of an array.
func (l Loop) MaxIterations() (*Formula, error) {
	return askLoop(l, func(s *snapshot, id flow.Loop) *Formula { return s.stated(s.terms().Iterations(id).Max) })
}

// Terms returns the variables of [Loop.Iterations] and [Loop.MaxIterations].
func (l Loop) Terms() ([]string, error) {
	return askLoop(l, func(s *snapshot, id flow.Loop) []string { return s.terms().Terms(s.terms().Iterations(id).Max) })
}

// Body returns the block that begins the body of the source's loop: the header, unless that begins its test.
func (l Loop) Body() (Block, error) {
	return askLoop(l, func(s *snapshot, id flow.Loop) Block { return l.fn.block(s.terms().Source.Statement(id).Body) })
}

// An Origin is the user's own line for a loop.
type Origin struct {
	Location Location // zero if the loop is all the system's, or has no debug information
	Call     string   // the library function that was called there, if the loop was inlined from one
	MD5      string   // of the file's text when it was compiled, in hexadecimal, if the compiler recorded that
}

// Origin returns where l begins in the user's code, or where that calls the system's code that l was inlined from.
func (l Loop) Origin() (Origin, error) {
	return askLoop(l, func(s *snapshot, id flow.Loop) Origin {
		at, call := s.terms().Source.Place(id)
		return Origin{Location(at), call, s.terms().Source.Checksum(id)}
	})
}

// An Obstacle says in the source's terms why a loop has no exact [Loop.Iterations].
type Obstacle struct {
	Kind    string // a few words that loops with the same kind of obstacle share
	Text    string // a sentence that names the culprit
	Culprit Value  // the store, call or branch at fault; it may be zero
	Advice  string // a change to the source that would give a count, or ""
}

// String returns the text.
func (o *Obstacle) String() string {
	if o == nil {
		return none
	}
	return o.Text
}

// Obstacle returns why l has no [Loop.Iterations], or nil if it has.
func (l Loop) Obstacle() (*Obstacle, error) {
	return askLoop(l, func(s *snapshot, id flow.Loop) *Obstacle {
		if o := s.terms().Obstacle(id); o != nil {
			return &Obstacle{o.Kind, o.Text, l.fn.value(o.Culprit), o.Advice}
		}
		return nil
	})
}

// SourceText returns how the source writes v: a variable, a place such as a[i] or p->next, or a call such as f().
// For a store it is the place written. It is "" where debug information does not tell.
func (v Value) SourceText() (string, error) {
	return askValue(v, func(s *snapshot) (string, error) { return s.terms().Text(v.id), nil })
}

// SourceTextOf returns how the source could write e where l is entered, such as "n - 1" or "p->next", or "".
func (l Loop) SourceTextOf(e Expr) (string, error) {
	return askExpr(e, func(s *snapshot, id expr.Expr) (string, error) {
		loop, err := s.loopOf(l)
		if err != nil {
			return "", err
		}
		return s.terms().TextOnEntry(id, loop), nil
	})
}

// A LoopVariable is a variable of the source whose value one iteration hands to the next.
type LoopVariable struct {
	Name   string
	Phi    Value
	Signed bool // its type is a signed integer
}

// Variables returns those phis of l's header that debug information ties to a variable of the user's code.
func (l Loop) Variables() ([]LoopVariable, error) {
	return askLoop(l, func(s *snapshot, id flow.Loop) (found []LoopVariable) {
		for phi := range s.F.Phis(l.header) {
			if variable, ok := s.terms().Source.Carrier(phi, id); ok {
				found = append(found, LoopVariable{variable.Text, l.fn.value(phi), variable.Signed})
			}
		}
		return found
	})
}

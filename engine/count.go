package engine

import (
	"math/big"
	"strings"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev"
)

// Backedges returns how many times a backedge is taken between entering l and leaving it by one of
// its exits, as an unsigned number, or the zero Expr if that is unknown. The count holds in every
// execution without undefined behaviour.
func (l Loop) Backedges() (Expr, error) {
	return askLoop(l, func(s *snapshot, id flow.Loop) Expr { return s.expr(s.Count(id).Exact) })
}

// MaxBackedges returns an upper bound on [Loop.Backedges], which is the count itself if that is
// known, or the zero Expr.
func (l Loop) MaxBackedges() (Expr, error) {
	return askLoop(l, func(s *snapshot, id flow.Loop) Expr { return s.expr(s.Count(id).Max) })
}

// StrictBackedges is [Loop.Backedges] if that also bounds the runs that never leave l, because they
// end inside a call or in an endless inner loop. A transformation may rely only on the strict counts.
func (l Loop) StrictBackedges() (Expr, error) {
	return askLoop(l, func(s *snapshot, id flow.Loop) Expr { return s.expr(s.ReliableCount(id).Exact) })
}

// StrictMaxBackedges returns a number of backedges that no run exceeds, or the zero Expr.
func (l Loop) StrictMaxBackedges() (Expr, error) {
	return askLoop(l, func(s *snapshot, id flow.Loop) Expr { return s.expr(s.ReliableCount(id).Max) })
}

// StrictConstantMax returns a constant number of backedges that no run exceeds, or nil.
func (l Loop) StrictConstantMax() (*big.Int, error) {
	return askLoop(l, func(s *snapshot, id flow.Loop) *big.Int {
		if count := s.ReliableCount(id); count.Bounded {
			return count.ConstantMax.Big()
		}
		return nil
	})
}

// AlwaysEnds reports whether neither l nor any cycle in it can go round for ever.
func (l Loop) AlwaysEnds() (bool, error) {
	return askLoop(l, func(s *snapshot, id flow.Loop) bool {
		for inner := id; int(inner) <= s.G.NumLoops() && s.G.Contains(id, inner); inner++ {
			if s.G.Irreducible(inner) || !s.Finite(inner) {
				return false
			}
		}
		return true
	})
}

// ConstantMax returns a constant upper bound on [Loop.Backedges], or nil.
func (l Loop) ConstantMax() (*big.Int, error) {
	return askLoop(l, func(s *snapshot, id flow.Loop) *big.Int {
		if count := s.Count(id); count.Bounded {
			return count.ConstantMax.Big()
		}
		return nil
	})
}

// Why returns a stable code for the reason that l has no count, or "" if it has one.
func (l Loop) Why() (string, error) {
	return askLoop(l, func(s *snapshot, id flow.Loop) string { return string(s.Count(id).Why) })
}

// Explain says in words how the count was derived, or what stopped it and what would help.
func (l Loop) Explain() (string, error) {
	return askLoop(l, func(s *snapshot, id flow.Loop) string {
		text := s.Explain(id)
		if obstacle := s.terms().Obstacle(id); obstacle != nil && obstacle.Advice != "" {
			text += "\nTo help, " + obstacle.Advice + "."
		}
		if assumed := l.fn.assumptions; len(assumed) > 0 {
			text += "\nThis rests on assuming " + strings.Join(mapped(assumed, Expr.String), " and ") + "."
		}
		return text
	})
}

// Trips returns how many times the header runs: [Loop.Backedges] + 1, in a type wide enough not to
// wrap. It is the zero Expr if that is unknown.
func (l Loop) Trips() (Expr, error) {
	return askLoop(l, func(s *snapshot, id flow.Loop) Expr { return s.expr(s.Trips(id)) })
}

// TripMultiple returns a constant that divides the number of trips; 1 if nothing more is known.
func (l Loop) TripMultiple() (*big.Int, error) {
	return askLoop(l, func(s *snapshot, id flow.Loop) *big.Int { return s.TripMultiple(id).Big() })
}

// A Conditional is a count that holds only if its conditions do on entry to the loop.
type Conditional struct {
	Backedges  Expr
	Conditions []Expr // each of type i1

	Iterations *Formula // as [Loop.Iterations]; it may be nil
	Needs      []string // the conditions, in the source's terms where it has them
}

// Conditional returns the count that l would have under conditions that could be checked at run
// time. It is nil if there is none, or if l has a count without conditions.
func (l Loop) Conditional() (*Conditional, error) {
	return askLoop(l, func(s *snapshot, id flow.Loop) *Conditional {
		count := s.Count(id)
		if count.Exact != expr.None || count.Conditional == expr.None {
			return nil
		}
		iterations, needs := s.terms().Conditional(id)
		return &Conditional{s.expr(count.Conditional), mapped(count.Conditions, s.expr), s.stated(iterations), needs}
	})
}

// ConditionalApart returns the pairs of a store and a load that share no byte in a run of l for which the conditions of
// its [Loop.Conditional] hold. Given to [Editor.PromiseApart], they let the analysis count a copy that runs under those.
func (l Loop) ConditionalApart() ([][2]Value, error) {
	return askLoop(l, func(s *snapshot, id flow.Loop) [][2]Value {
		return mapped(s.ReliableCount(id).Apart, func(pair [2]ir.Value) [2]Value { return [2]Value{l.fn.value(pair[0]), l.fn.value(pair[1])} })
	})
}

// An Exit is an edge that leaves a loop.
type Exit struct {
	Block, Target Block
	// Backedges is the count if the loop leaves by no other exit first, and MaxBackedges a bound
	// on it. Either may be the zero Expr.
	Backedges, MaxBackedges Expr
	Never                   bool   // the edge is never taken
	Why                     string // a stable code, if Backedges is zero
}

// Exits returns the edges that leave l.
func (l Loop) Exits() ([]Exit, error) {
	return askLoop(l, func(s *snapshot, id flow.Loop) []Exit {
		return mapped(s.Count(id).Exits, func(e scev.Exit) Exit {
			return Exit{l.fn.block(e.From), l.fn.block(e.To), s.expr(e.Exact), s.expr(e.Max), e.Never, string(e.Why)}
		})
	})
}

// InductionVariables returns the phis of l's header that are recurrences of l.
func (l Loop) InductionVariables() ([]Value, error) {
	return askLoop(l, func(s *snapshot, id flow.Loop) (phis []Value) {
		for phi := range s.F.Phis(l.header) {
			if e := s.Of(phi); e != expr.None && s.X.Kind(e) == expr.AddRec && s.X.Loop(e) == id {
				phis = append(phis, l.fn.value(phi))
			}
		}
		return phis
	})
}

// SCEV returns the expression that v equals unless it is poison. It is the zero Expr unless v is an
// integer or a pointer.
func (v Value) SCEV() (Expr, error) {
	return askValue(v, func(s *snapshot) (Expr, error) { return s.expr(s.Of(v.id)), nil })
}

// ExitValue returns the expression for v once l has ended, or the zero Expr if that is unknown.
func (v Value) ExitValue(l Loop) (Expr, error) {
	return askValue(v, func(s *snapshot) (Expr, error) {
		id, err := s.loopOf(l)
		if err != nil || s.Of(v.id) == expr.None {
			return Expr{}, err
		}
		return s.expr(s.ExitValue(v.id, id)), nil
	})
}

// Stride returns the bytes by which an access's address moves in each iteration of its innermost
// loop. It is the zero Expr if v is no access in a loop, or if its address is no recurrence.
func (v Value) Stride() (Expr, error) {
	return askValue(v, func(s *snapshot) (Expr, error) {
		pointer, _ := s.F.Access(v.id)
		l := s.G.LoopOfValue(v.id)
		if pointer == 0 || l == flow.NoLoop {
			return Expr{}, nil
		}
		switch address := s.OfAt(pointer, s.F.BlockOf(v.id)); {
		case s.X.Invariant(address, l):
			return s.expr(s.X.Int(0, s.X.Bits(address))), nil
		case s.X.Kind(address) == expr.AddRec && s.X.Loop(address) == l:
			return s.expr(s.X.Step(address)), nil
		}
		return Expr{}, nil
	})
}

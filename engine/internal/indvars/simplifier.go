package indvars

import (
	"cmp"
	"iter"

	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/loopform"
	"scevscript/engine/internal/pass"
	"scevscript/engine/internal/scev"
)

// A simplifier holds the work on one function. Until finish it only adds instructions and changes
// operands, so its graph and its analysis stay usable.
type simplifier struct {
	unit    *pass.Unit
	options Options
	err     error // from the cost rule

	f        *ir.Func
	g        *flow.Graph
	a        *scev.Analysis
	x        *expr.Arena
	expander *expand.Expander

	state       []loopState
	extensions  []ir.Value // in loops
	effects     []ir.Value // the instructions in loops that are needed for their own sake
	effective   []bool     // see feedsEffect
	replaced    []bool     // the exit phis that the expander must not bring back into use
	truncations map[ir.Value]truncation
	decided     []ir.Value // branches on constants
	dead        []ir.Value // what may have lost its last use
	counters    []counter  // scratch
}

type loopState struct {
	simple     bool // it has a preheader, one latch and dedicated exits
	effectFree bool // it has no effect and ends, and so do the loops in it
	toDelete   bool // it is to be deleted, alone or with a loop around it

	soleBound ir.Block
	undecided int // comparisons that the prover has failed on
	report
}

// A truncation stands for a value that has been widened.
type truncation struct {
	of   expr.Expr
	flag ir.Flags // the extension that undoes it, kept here since older IR cannot say it
}

func newSimplifier(u *pass.Unit, options Options) *simplifier {
	s := &simplifier{unit: u, options: options, f: u.F, g: u.CanonicalizeLoops()}
	s.state = make([]loopState, s.g.NumLoops()+1)
	for l := range s.loops() {
		if s.state[l].simple = loopform.IsSimple(s.g, l); !s.state[l].simple {
			s.decline(l, irregularShape)
		}
	}
	return s
}

func (s *simplifier) analyze() error {
	if len(s.dead) > 0 {
		loopform.DeleteDead(s.f, s.dead...)
		s.dead = s.dead[:0]
	}
	a, err := s.unit.Analysis()
	if err != nil {
		return err
	}
	s.a, s.g, s.x, s.replaced = a, a.G, a.X, make([]bool, s.f.NumValues())
	s.expander = expand.New(a, expand.Options{Target: s.unit.Target, Policy: s.options.Hoist, Avoid: s.isGoing})
	return nil
}

// survey lists the extensions and effects in loops, and finds the loops that end without effect.
func (s *simplifier) survey() {
	f := s.f
	busy := make([]bool, len(s.state))
	for l := range s.loops() {
		for b := range s.g.OwnBlocks(l) {
			for v := range f.Instrs(b) {
				switch op := f.Op(v); {
				case op == ir.OpSExt || op == ir.OpZExt:
					if f.Type(f.Arg(v, 0)).Bits() > 1 {
						s.extensions = append(s.extensions, v)
					}
				case op == ir.OpAlloca || f.Type(v) == ir.Token:
					busy[l] = true // these can be used after the loop without a phi
				case op != ir.OpBr && op != ir.OpSwitch && !f.IsRemovable(v):
					s.effects, busy[l] = append(s.effects, v), true
				}
			}
		}
	}
	for l := flow.Loop(s.g.NumLoops()); l != flow.NoLoop; l-- {
		state := &s.state[l]
		state.effectFree = !busy[l] && state.simple && !s.g.Irreducible(l) && s.a.Finite(l)
		if !state.effectFree {
			if !busy[l] && !s.handsOn(l) {
				s.decline(l, mayNotEnd)
			}
			busy[s.g.Parent(l)] = true
		}
	}
}

func (s *simplifier) does(parts Parts) bool { return parts&^s.options.Skip != 0 }

// loops yields every loop, outer before inner.
func (s *simplifier) loops() iter.Seq[flow.Loop] {
	return func(yield func(flow.Loop) bool) {
		for l := flow.Loop(1); int(l) <= s.g.NumLoops() && yield(l); l++ {
		}
	}
}

// loopsFor yields the loops that are worth working on, or none if all the parts are switched off.
func (s *simplifier) loopsFor(parts Parts) iter.Seq[flow.Loop] {
	return func(yield func(flow.Loop) bool) {
		if !s.does(parts) || s.unit.Ctx.Err() != nil {
			return
		}
		for l := range s.loops() {
			if s.isWorkable(l) && !yield(l) {
				return
			}
		}
	}
}

func (s *simplifier) isWorkable(l flow.Loop) bool { return s.state[l].simple && !s.state[l].toDelete }

func (s *simplifier) failure() error { return cmp.Or(s.err, s.expander.Err(), s.unit.Ctx.Err()) }

// loopOf returns the innermost loop that holds v, which may be new.
func (s *simplifier) loopOf(v ir.Value) flow.Loop { return s.g.LoopOf(s.f.BlockOf(v)) }

// entry returns the instruction that enters l.
func (s *simplifier) entry(l flow.Loop) ir.Value { return s.f.Terminator(s.g.Preheader(l)) }

// isNew reports whether the instruction v was made after the analysis.
func (s *simplifier) isNew(v ir.Value) bool { return s.g.Position(v) == 0 }

// known returns the first instruction from at onwards that the analysis has seen. The same facts
// hold before both, since what lies between is new and has no effect.
func (s *simplifier) known(at ir.Value) ir.Value {
	for s.isNew(at) {
		at = s.f.Next(at)
	}
	return at
}

// of is Analysis.Of, and also knows the values that stand for widened ones.
func (s *simplifier) of(v ir.Value) expr.Expr {
	if s.f.Op(v) == ir.OpTrunc {
		if t, ok := s.truncations[v]; ok {
			return t.of
		}
	}
	return s.a.Of(v)
}

// isInductive reports whether v is computed from a recurrence.
func (s *simplifier) isInductive(v ir.Value) bool {
	e := s.of(v)
	return e != expr.None && s.x.Innermost(e) != flow.NoLoop
}

func (s *simplifier) nonNegative(v, at ir.Value) bool {
	e := s.of(v)
	return s.a.Range(e).NonNegative() || s.a.Shows(ir.SGE, e, s.x.Int(0, s.x.Bits(e)), s.known(at))
}

// replace makes the users of old use v, and notes the branches that this decides.
func (s *simplifier) replace(old, v ir.Value) {
	if s.f.Type(v) == ir.I1 && s.f.Op(v) == ir.OpConstInt {
		for _, user := range s.f.AppendUsers(nil, old) {
			if s.f.Op(user) == ir.OpBr {
				s.decided = append(s.decided, user)
			}
		}
	}
	s.f.ReplaceUses(old, v)
	s.dead = append(s.dead, old, v)
}

// setArg changes one operand of user.
func (s *simplifier) setArg(user ir.Value, i int, v ir.Value) {
	s.dead = append(s.dead, s.f.Arg(user, i))
	s.f.SetArg(user, i, v)
}

// grown returns table with at least n entries.
func grown[T any](table []T, n int) []T {
	if n <= len(table) {
		return table
	}
	return append(table, make([]T, n-len(table))...)
}

package expand

import (
	"fmt"
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A Position is a point where an instruction may stand: just before one that is neither a phi nor a pad. The position
// of a new phi, which no policy is offered, is before the first instruction of its header.
type Position struct {
	ir.Position
	Loop flow.Loop
}

// A Policy picks the index of one of the legal positions for a step of a plan. They are ordered outermost first, and
// the last is at the use. The plan holds the steps placed so far, and is valid only during the call.
type Policy func(plan *Plan, step *Step, positions []Position) (int, error)

func (x *Expander) position(before ir.Value) Position {
	at := x.f.Before(before)
	return Position{at, x.g.LoopOf(at.Block)}
}

// positionBefore returns the nearest position that dominates an instruction.
func (x *Expander) positionBefore(v ir.Value) (Position, bool) {
	f := x.f
	switch op, b := f.Op(v), f.BlockOf(v); {
	case !x.g.Reachable(b):
		return Position{}, false
	case op == ir.OpPhi || op.IsPad():
		return x.endOf(x.g.Idom(b)), true
	}
	// Only a cast may come between these calls and their return.
	call := f.Prev(v)
	if f.Op(call) == ir.OpBitCast {
		call = f.Prev(call)
	}
	if f.Op(call) == ir.OpCall && (f.Flags(call).Has(ir.MustTail) || f.Intrinsic(call) == ir.Deoptimize) {
		v = call
	}
	return x.position(v), true
}

// endOf returns the last position that dominates the end of b. A block with a catchswitch has none of its own.
func (x *Expander) endOf(b ir.Block) Position {
	for x.f.Op(x.f.Last(b)) == ir.OpCatchSwitch {
		b = x.g.Idom(b)
	}
	return x.position(x.f.Last(b))
}

// entry returns the last position before l: the end of its preheader, if it has one.
func (x *Expander) entry(l flow.Loop) Position { return x.endOf(x.g.Idom(x.g.Header(l))) }

// outside returns the next position to hoist to from inside a loop. It skips those that lie in an earlier loop.
func (x *Expander) outside(at Position) Position {
	out := x.entry(at.Loop)
	for !x.g.Contains(out.Loop, at.Loop) {
		out = x.entry(out.Loop)
	}
	return out
}

// fitsBefore reports whether the start and step of a recurrence can be computed at l's entry. What dominates the
// header can, unless it is the very invoke that enters the loop or lies in a block that holds no instructions.
func (x *Expander) fitsBefore(rec expr.Expr, l flow.Loop) bool {
	entry := x.entry(l)
	if entry.Block == x.g.Idom(x.g.Header(l)) && x.f.Type(entry.Before) == ir.Void {
		return true
	}
	return !x.x.Any(rec, func(e expr.Expr) bool {
		other := x.x.Loop(e)
		if x.x.Kind(e).IsEntry() {
			return true
		}
		return !x.g.Available(x.f, x.x.Value(e), entry.Position) ||
			other != flow.NoLoop && other != l && !x.g.Dominates(x.g.Header(other), entry.Block)
	})
}

// incrementPosition returns the last position in l that dominates its latches, and also use if that is set.
func (x *Expander) incrementPosition(l flow.Loop, use Position) (Position, bool) {
	b := x.g.Latches(l)[0]
	for _, latch := range x.g.Latches(l)[1:] {
		b = x.g.CommonDominator(b, latch)
	}
	if use.Block != 0 {
		b = x.g.CommonDominator(b, use.Block)
	}
	at := x.endOf(b)
	if b == use.Block {
		at = use
	}
	return at, x.g.Contains(l, at.Loop)
}

// dominates reports whether what is inserted at a exists at b, given that it is inserted first.
func (x *Expander) dominates(a, b Position) bool {
	if a.Block == b.Block {
		return a.Before == b.Before || x.f.Precedes(a.Before, b.Before)
	}
	return x.g.Dominates(a.Block, b.Block)
}

// analysed returns the instruction from which the analysis can tell what is known at a position, or none. What was
// inserted since only computes, so the same is known before it and after it.
func (x *Expander) analysed(at Position) ir.Value {
	v := at.Before
	for v != 0 && x.g.Position(v) == 0 {
		v = x.f.Next(v)
	}
	return v
}

func (p *planner) available(o Operand, at Position) bool {
	if i, ok := o.Step(); ok {
		return p.dominates(p.Steps[i].At, at)
	}
	return p.g.Available(p.f, ir.Value(o), at.Position)
}

// obstacle says why a step cannot stand at a position, if it cannot.
func (p *planner) obstacle(s *Step, at Position, safe func(Position) bool) (Reason, Operand) {
	for _, o := range s.Operands() {
		if !p.available(o, at) {
			return OperandLater, o
		}
	}
	if safe != nil && !safe(at) {
		return Unguarded, s.Args[1]
	}
	return "", 0
}

// place sets the position of a step that is legal at its use.
func (p *planner) place(s *Step, use Position, safe func(Position) bool) {
	if p.policy != nil || p.Request.Explain {
		p.choose(s, use, safe)
		return
	}
	for s.At = use; s.At.Loop != flow.NoLoop; {
		out := p.outside(s.At)
		if why, _ := p.obstacle(s, out, safe); why != "" {
			return
		}
		s.At = out
	}
}

// choose is place in full: it lists every position, and asks the policy.
func (p *planner) choose(s *Step, use Position, safe func(Position) bool) {
	legal := []Position{use}
	for at := use; at.Loop != flow.NoLoop; {
		at = p.outside(at)
		why, operand := p.obstacle(s, at, safe)
		if why == "" && len(s.Refusals) > 0 { // to get there it would have to pass the position before
			why, operand = Unguarded, s.Args[1]
		}
		if why == "" {
			legal = append(legal, at)
		} else {
			s.Refusals = append(s.Refusals, Refusal{at, why, operand})
		}
	}
	slices.Reverse(legal)
	slices.Reverse(s.Refusals)
	choice := 0
	if p.policy != nil {
		choice, p.Plan.Err = p.policy(&p.Plan, s, legal)
	}
	if p.Plan.Err == nil && (choice < 0 || choice >= len(legal)) {
		p.Plan.Err = fmt.Errorf("the policy chose position %d of %d", choice, len(legal))
	}
	if p.Plan.Err != nil {
		p.refuse(PolicyFailed, s.Expr)
		return
	}
	s.At = legal[choice]
}

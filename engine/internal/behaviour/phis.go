package behaviour

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// SoleInput returns the one value that a header phi receives from inside l, or from outside, if there is only one.
func (b *Loops) SoleInput(phi ir.Value, l flow.Loop, inside bool) (input ir.Value) {
	for i, from := range b.f.Targets(phi) {
		if b.g.Reachable(from) && b.g.InLoop(l, from) == inside {
			if input != 0 && input != b.f.Arg(phi, i) {
				return 0
			}
			input = b.f.Arg(phi, i)
		}
	}
	return input
}

// BackedgeInputs returns what a header phi receives from each latch of l.
func (b *Loops) BackedgeInputs(phi ir.Value, l flow.Loop) (inputs []ir.Value) {
	for i, from := range b.f.Targets(phi) {
		if b.g.Reachable(from) && b.g.InLoop(l, from) {
			inputs = append(inputs, b.f.Arg(phi, i))
		}
	}
	return inputs
}

// maxMoves limits the instructions that make up one increment.
const maxMoves = 6

// A Move is an instruction that adds something invariant to another value, or subtracts it.
type Move struct {
	Instr, From ir.Value
	By          ir.Value  // none for a getelementptr, whose indices say it
	Subtracts   bool      // By is taken away
	Amount      apint.Int // what is added, if Constant
	Constant    bool
	Flags       ir.Flags // a disjoint or counts as nsw and nuw
}

// MoveOf takes v apart as a move. The caller says which operands are invariant.
func MoveOf(f *ir.Func, v ir.Value, invariant func(ir.Value) bool) (move Move, ok bool) {
	switch op := f.Op(v); {
	case op == ir.OpGEP:
		var buffer [4]ir.GEPTerm
		amount, terms := f.DecomposeGEP(v, buffer[:0])
		ok = !slices.ContainsFunc(terms, func(term ir.GEPTerm) bool { return term.Index != 0 && !invariant(term.Index) })
		return Move{Instr: v, From: f.Arg(v, 0), Amount: amount, Constant: len(terms) == 0, Flags: f.Flags(v)}, ok
	case op == ir.OpAdd, op == ir.OpSub, op == ir.OpOr && f.Flags(v).Has(ir.Disjoint):
		move = Move{Instr: v, From: f.Arg(v, 0), By: f.Arg(v, 1), Subtracts: op == ir.OpSub, Flags: f.Flags(v)}
		if !move.Subtracts && !invariant(move.By) {
			move.From, move.By = move.By, move.From
		}
		if move.Amount, move.Constant = f.Int(move.By); move.Subtracts {
			move.Amount = move.Amount.Neg()
		}
		if op == ir.OpOr {
			move.Flags |= ir.NSW | ir.NUW
		}
		return move, invariant(move.By)
	}
	return move, false
}

// An Increment is the chain of moves that leads from a header phi to what it receives over the backedges.
type Increment struct {
	Start, Next ir.Value  // the phi's inputs; Start is none if there are several
	Flags       ir.Flags  // those of NSW, NUW, InBounds and NUSW that every move has
	Amount      apint.Int // the exact sum of the moves, if Constant
	Constant    bool

	moves [maxMoves]Move
	count int
}

// Moves returns the chain, starting from Next.
func (i *Increment) Moves() []Move { return i.moves[:i.count] }

// Increment finds how a header phi is stepped. With a nil test for invariance, a value is invariant if it is defined
// outside the phi's loop.
func (b *Loops) Increment(phi ir.Value, invariant func(ir.Value) bool) (inc Increment, ok bool) {
	f, l := b.f, b.g.LoopOfValue(phi)
	if f.Op(phi) != ir.OpPhi || !b.g.IsHeader(b.g.BlockOf(phi)) {
		return inc, false
	}
	if invariant == nil {
		invariant = func(v ir.Value) bool { return !b.g.InLoop(l, f.BlockOf(v)) }
	}
	inc.Start, inc.Next = b.SoleInput(phi, l, false), b.SoleInput(phi, l, true)
	inc.Flags, inc.Constant = ir.NSW|ir.NUW|ir.InBounds|ir.NUSW, true
	for v := f.StripPointerCasts(inc.Next); v != phi; inc.count++ {
		move, ok := MoveOf(f, v, invariant)
		if !ok || inc.count == maxMoves {
			return inc, false
		}
		inc.Flags &= move.Flags
		inc.Amount, inc.Constant = inc.Amount.Add(move.Amount), inc.Constant && move.Constant
		inc.moves[inc.count], v = move, f.StripPointerCasts(move.From)
	}
	return inc, true
}

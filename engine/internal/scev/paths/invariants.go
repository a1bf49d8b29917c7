package paths

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

// maxInvariantPhis is how many phis are searched for invariants.
const maxInvariantPhis = 4

// An Invariant says that in every iteration a header phi is poison or lies within an interval.
type Invariant struct {
	Phi    ir.Value
	Signed bool
	Within apint.Interval
}

// Invariants returns those that Strengthen found.
func (r *Run) Invariants() []Invariant { return r.invariants }

// PhisRead returns how many header phis the proofs so far have read.
func (r *Run) PhisRead() int { return len(r.met) }

// Strengthen looks for bounds that the phis which were read so far have at their start and keep, for later proofs to use.
// It reports whether there are any. It is called while nothing is assumed.
//
// All guesses are assumed together, and one that an iteration may break is dropped, until the rest are inductive.
func (r *Run) Strengthen() bool {
	r.invariants = nil
	for _, phi := range r.met[:min(len(r.met), maxInvariantPhis)] {
		r.invariants = append(r.invariants, r.guesses(phi.Value, phi.Signed)...)
	}
	for dropped := true; dropped; {
		dropped = false
		for i := len(r.invariants) - 1; i >= 0; i-- {
			if !r.keeps(r.invariants[i]) {
				r.invariants, dropped = slices.Delete(r.invariants, i, i+1), true
			}
		}
	}
	return len(r.invariants) > 0
}

// guesses returns the bounds of a phi's start that are not yet known of the phi.
func (r *Run) guesses(v ir.Value, signed bool) (guesses []Invariant) {
	ev, phi := r.ev, r.ev.HeaderPhi(v)
	if phi == nil || phi.First == expr.None || !ev.F.Type(v).IsInt() {
		return nil
	}
	first, domain := ev.RangeAt(phi.First, ev.Entry(r.loop)).View(signed), apint.Domain(ev.Width(v), signed)
	known := ev.RangeAt(r.Expression(v), proof.AfterPhis(ev.G.Header(r.loop))).View(signed)
	for _, least := range slices.CompactFunc([]apint.Int{apint.Min(first.Lo, apint.Int{}), apint.Min(first.Lo, apint.New(1))}, apint.Int.Eq) {
		if known.Lo.Less(least) && !least.Less(apint.New(-1)) {
			guesses = append(guesses, Invariant{v, signed, apint.Interval{Lo: least, Hi: domain.Hi}})
		}
	}
	if first.Hi.Less(known.Hi) && first.Hi.Sign() > 0 {
		guesses = append(guesses, Invariant{v, signed, apint.Interval{Lo: domain.Lo, Hi: first.Hi}})
	}
	return guesses
}

func (r *Run) keeps(guess Invariant) (kept bool) {
	r.Suppose(func() {
		r.GoesRound(1)
		next := r.read(guess.Phi, use{iteration: 1, signed: guess.Signed, defined: true})
		kept = r.Holds(next.Shifted(guess.Within.Lo.Neg())) && r.Holds(next.Times(-1).Shifted(guess.Within.Hi))
	})
	return kept
}

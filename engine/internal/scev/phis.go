package scev

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// headerPhi is what is known of an integer or pointer phi in a loop's header.
type headerPhi struct {
	value       ir.Value
	start, next ir.Value  // its input from outside and from the latches; none if there are several
	first       expr.Expr // its value in the first iteration, or None
	solved      expr.Expr // its closed form, or None
	step        expr.Expr // the step found in the first sweep, which may have needed inner loops
	following   expr.Expr // while unsolved: its next value in terms of itself as a leaf, or None
	flags       Flags     // it is poison from the first iteration in which it breaks one of these
	inBounds    bool      // a pointer that only ever moves within one object
}

func (phi *headerPhi) itselfOrNext(next bool) ir.Value {
	if next {
		return phi.next
	}
	return phi.value
}

func (a *Analysis) headerPhi(v ir.Value) *headerPhi {
	if int(v) >= len(a.values) || a.values[v].phi == 0 {
		return nil
	}
	return &a.phis[a.values[v].phi-1]
}

// startPhis lists l's header phis with their first values. In a second sweep it keeps the steps found in the first.
func (a *Analysis) startPhis(l flow.Loop) {
	info, header := &a.loops[l], a.G.Header(l)
	if info.phis == nil {
		first := len(a.phis)
		for v := range a.F.Phis(header) {
			if bits := a.bits(v); bits != 0 && bits <= maxBits {
				a.phis = append(a.phis, headerPhi{value: v, start: a.soleInput(v, l, false), next: a.soleInput(v, l, true)})
				a.values[v].phi = uint32(len(a.phis))
			}
		}
		info.phis = a.phis[first:]
	}
	for i := range info.phis {
		phi := &info.phis[i]
		phi.solved, phi.following = expr.None, expr.None
		if phi.start == 0 {
			continue
		}
		phi.first = a.seenAcross(phi.start, flow.Edge{From: a.G.Entering(l), To: header})
		if phi.step != expr.None {
			phi.solved = a.X.AddRec(l, phi.first, a.refresh(phi.step, l))
		}
	}
}

// soleInput returns the one value that a header phi receives from inside l, or from outside, if there is only one.
func (a *Analysis) soleInput(phi ir.Value, l flow.Loop, inside bool) (input ir.Value) {
	for i, from := range a.F.Targets(phi) {
		if a.G.Reachable(from) && a.G.InLoop(l, from) == inside {
			if input != 0 && input != a.F.Arg(phi, i) {
				return 0
			}
			input = a.F.Arg(phi, i)
		}
	}
	return input
}

// solvePhis finds closed forms for l's header phis, and reports whether there is a new one. An unsolved phi is a leaf,
// which is a true expression for it, so whatever is built from one meanwhile is only imprecise and never wrong.
func (a *Analysis) solvePhis(l flow.Loop) (found bool) {
	phis := a.loops[l].phis
	for round := range maxPhiRounds + 1 {
		progress := false
		for i := range phis {
			phi := &phis[i]
			if phi.solved != expr.None || phi.first == expr.None {
				continue
			}
			// The first round takes plain counters, so that the later ones need not map anything twice for their sake.
			if round == 0 {
				phi.solved = a.plainCounter(phi, l)
			} else {
				phi.solved = a.solvePhi(phi, l)
			}
			if phi.solved != expr.None {
				progress, phi.following = true, expr.None
				a.noteIncrement(phi, l)
			}
		}
		if progress {
			found = true
			a.forget(l)
		} else if round > 0 {
			break
		}
	}
	return found
}

// plainCounter solves a phi whose next value adds or subtracts something defined outside the loop.
func (a *Analysis) plainCounter(phi *headerPhi, l flow.Loop) expr.Expr {
	op := a.F.Op(phi.next)
	if op != ir.OpAdd && op != ir.OpSub || a.F.Arg(phi.next, 0) != phi.value || a.G.Contains(l, a.G.LoopOfValue(a.F.Arg(phi.next, 1))) {
		return expr.None
	}
	step := a.operand(phi.next, 1)
	if op == ir.OpSub {
		step = a.X.Neg(step)
	}
	return a.X.AddRec(l, phi.first, step)
}

// nextValue returns what a header phi receives over every backedge, or None if the latches disagree.
func (a *Analysis) nextValue(phi *headerPhi, l flow.Loop) expr.Expr {
	next, header := expr.None, a.G.Header(l)
	for i, from := range a.F.Targets(phi.value) {
		if a.G.Reachable(from) && a.G.InLoop(l, from) {
			e := a.refresh(a.seenAcross(a.F.Arg(phi.value, i), flow.Edge{From: from, To: header}), l)
			if e = a.givenStaying(e, l, from); next != expr.None && e != next {
				return expr.None
			}
			next = e
		}
	}
	return next
}

func (a *Analysis) solvePhi(phi *headerPhi, l flow.Loop) expr.Expr {
	x, self := a.X, a.X.Unknown(phi.value)
	next := a.nextValue(phi, l)
	if phi.following = next; next == expr.None {
		return expr.None
	}
	// The phi is its start plus all earlier steps, if the step does not depend on the phi itself.
	if step := x.Sub(next, self); step != expr.None {
		if rec := x.AddRec(l, phi.first, step); rec != expr.None {
			phi.step = step
			return rec
		}
	}
	// A phi that trails a recurrence is that recurrence one iteration earlier, if its start fits the pattern.
	if x.Loop(next) == l && x.Start(x.PreInc(next)) == phi.first {
		return x.PreInc(next)
	}
	if next == phi.first {
		return next
	}
	if rec := a.narrowCounter(phi, next, l); rec != expr.None {
		return rec
	}
	return a.alternatingPhi(phi, next, l)
}

// narrowCounter solves next = c + ext(trunc(phi) + step): a counter in the narrow type, as in (i + 1) & 255. It needs the
// start to have the same form.
func (a *Analysis) narrowCounter(phi *headerPhi, next expr.Expr, l flow.Loop) expr.Expr {
	x := a.X
	if x.IsPointer(next) {
		return expr.None
	}
	extension, c := x.SplitConstant(next)
	if !x.Kind(extension).IsExtension() {
		return expr.None
	}
	bits, narrow, signed := x.Bits(next), x.Bits(x.Arg(extension, 0)), x.Kind(extension).IsSigned()
	offset := x.Const(c, bits)
	start := x.Sub(phi.first, offset)
	rec := x.AddRec(l, x.Trunc(start, narrow), x.Trunc(x.Sub(next, x.Unknown(phi.value)), narrow))
	if rec == expr.None || !a.rangeAt(start, a.entry(l)).View(signed).Within(apint.Domain(narrow, signed)) {
		return expr.None
	}
	return x.Add(offset, x.Resize(rec, bits, signed))
}

// alternatingPhi solves a phi that is back at its start after two iterations: one of a swapped pair, c - phi, or phi ^ c.
func (a *Analysis) alternatingPhi(phi *headerPhi, next expr.Expr, l flow.Loop) expr.Expr {
	x, f, second := a.X, a.F, expr.None
	if other := a.headerPhi(x.Value(next)); other != nil && other.next == phi.value && a.G.LoopOfValue(other.value) == l {
		second = other.first
	} else if !x.IsPointer(next) {
		if sum := x.Add(next, x.Unknown(phi.value)); x.DefinedBefore(sum, l) {
			second = x.Sub(sum, phi.first)
		} else if start, ok := x.Constant(phi.first); ok && f.Op(phi.next) == ir.OpXor && f.Arg(phi.next, 0) == phi.value {
			if mask, ok := f.Int(f.Arg(phi.next, 1)); ok {
				second = x.Const(start.Xor(mask), x.Bits(next))
			}
		}
	}
	if second == expr.None {
		return expr.None
	}
	return x.Select(x.Counter(l, 1), second, phi.first)
}

// refresh replaces the leaves of e that stand for since-solved phis of l or of the loops around it.
func (a *Analysis) refresh(e expr.Expr, l flow.Loop) expr.Expr {
	if a.G.Innermost(l) && a.G.Depth(l) == 1 {
		return e // there is no other loop whose values could be out of date
	}
	fresh := a.transform(e, a.entry(l), func(part expr.Expr) (expr.Expr, bool) {
		if phi := a.headerPhi(a.X.Value(part)); phi != nil && phi.solved != expr.None && a.G.Contains(a.G.LoopOfValue(phi.value), l) {
			return phi.solved, true
		}
		return part, false
	})
	if fresh == expr.None || a.X.Size(fresh) > maxSize {
		return e
	}
	return fresh
}

package evolution

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/proof"
)

// Phi is what is known of an integer or pointer phi in a loop's header.
type Phi struct {
	Value       ir.Value
	Start, Next ir.Value    // its input from outside and from the latches; none if there are several
	First       expr.Expr   // its value in the first iteration, or None
	Solved      expr.Expr   // its closed form, or None
	step        expr.Expr   // the step found in the first sweep, which may have needed inner loops
	Following   expr.Expr   // while unsolved: its next value in terms of itself as a leaf, or None
	unfolded    expr.Expr   // Following, or a form that says more about how it is chosen
	Flags       proof.Flags // it is poison from the first iteration in which it breaks one of these
	InBounds    bool        // a pointer that only ever moves within one object
}

// ItselfOrNext returns the phi, or what it receives over the backedge.
func (phi *Phi) ItselfOrNext(next bool) ir.Value {
	if next {
		return phi.Next
	}
	return phi.Value
}

// HeaderPhi returns what is known of v, or nil unless it is a phi of a header that has been reached.
func (ev *Evolution) HeaderPhi(v ir.Value) *Phi {
	if int(v) >= len(ev.values) || ev.values[v].phi == 0 {
		return nil
	}
	return &ev.loops[ev.G.LoopOfValue(v)].phis[ev.values[v].phi-1]
}

// startPhis lists l's header phis with their first values. In a second sweep it keeps the steps found in the first.
func (ev *Evolution) startPhis(l flow.Loop) {
	info, header := &ev.loops[l], ev.G.Header(l)
	if info.phis == nil {
		phis := ev.spare
		for v := range ev.F.Phis(header) {
			if bits := ev.Width(v); bits != 0 && bits <= proof.MaxBits {
				phis = append(phis, Phi{Value: v, Start: ev.B.SoleInput(v, l, false), Next: ev.B.SoleInput(v, l, true)})
				ev.values[v].phi = uint32(len(phis))
			}
		}
		info.phis, ev.spare = slices.Clip(phis), phis[len(phis):]
	}
	for i := range info.phis {
		phi := &info.phis[i]
		phi.Solved, phi.Following, phi.unfolded = expr.None, expr.None, expr.None
		if phi.Start == 0 {
			continue
		}
		phi.First = ev.seenAcross(phi.Start, flow.Edge{From: ev.G.Entering(l), To: header})
		if phi.Next != 0 && !ev.G.Contains(l, ev.G.LoopOfValue(phi.Next)) {
			phi.unfolded = ev.SeenFrom(phi.Next, header) // an earlier phi's step may need it
		}
		if phi.step != expr.None {
			phi.Solved = ev.X.AddRec(l, phi.First, ev.refresh(phi.step, l))
		}
	}
}

// solvePhis finds closed forms for l's header phis, and reports whether there is a new one. An unsolved phi is a leaf,
// which is a true expression for it, so whatever is built from one meanwhile is only imprecise and never wrong.
func (ev *Evolution) solvePhis(l flow.Loop) (found bool) {
	phis := ev.loops[l].phis
	for round := range maxPhiRounds + 1 {
		progress := false
		ev.staying = stayingMemo{}
		for i := range phis {
			phi := &phis[i]
			if phi.Solved != expr.None || phi.First == expr.None {
				continue
			}
			// The first round takes plain counters, so that the later ones need not map anything twice for their sake.
			if round == 0 {
				phi.Solved = ev.plainCounter(phi, l)
			} else {
				phi.Solved = ev.solvePhi(phi, l)
			}
			if phi.Solved != expr.None {
				progress, phi.Following, phi.unfolded = true, expr.None, expr.None
				ev.noteIncrement(phi, l)
			}
		}
		if progress {
			found = true
			ev.forget(l)
		} else if round > 0 {
			break
		}
	}
	return found
}

// plainCounter solves a phi whose next value adds or subtracts something defined outside the loop.
func (ev *Evolution) plainCounter(phi *Phi, l flow.Loop) expr.Expr {
	op := ev.F.Op(phi.Next)
	if op != ir.OpAdd && op != ir.OpSub || ev.F.Arg(phi.Next, 0) != phi.Value || ev.G.Contains(l, ev.G.LoopOfValue(ev.F.Arg(phi.Next, 1))) {
		return expr.None
	}
	step := ev.Operand(phi.Next, 1)
	if op == ir.OpSub {
		step = ev.X.Neg(step)
	}
	return ev.X.AddRec(l, phi.First, step)
}

// nextValue returns what a header phi receives over every backedge, or None if the latches disagree: as it is written, and
// simplified by the tests that were passed on the way.
func (ev *Evolution) nextValue(phi *Phi, l flow.Loop) (written, simplified expr.Expr) {
	header := ev.G.Header(l)
	for i, from := range ev.G.Latches(l) {
		e := ev.refresh(ev.seenAcross(ev.F.Incoming(phi.Value, from), flow.Edge{From: from, To: header}), l)
		simple := ev.givenStaying(e, phi, l, from)
		switch {
		case i == 0:
			written, simplified = e, simple
		case e != written && simple != simplified:
			return expr.None, expr.None
		case e != written:
			written = simple
		case simple != simplified:
			simplified = e
		}
	}
	return written, simplified
}

func (ev *Evolution) solvePhi(phi *Phi, l flow.Loop) expr.Expr {
	x, self := ev.X, ev.X.Unknown(phi.Value)
	written, next := ev.nextValue(phi, l)
	if phi.Following, phi.unfolded = next, next; next == expr.None {
		return expr.None
	}
	if x.Any(next, func(part expr.Expr) bool { return x.Kind(part) == expr.Select }) {
		phi.Following = written // rules match it against tests, which are as written too
	}
	// The phi is its start plus all earlier steps, if the step does not depend on the phi itself.
	if step := ev.stepOf(next, self); step != expr.None {
		if rec := x.AddRec(l, phi.First, step); rec != expr.None {
			phi.step = step
			return rec
		}
		if closed := ev.settlingStep(phi, step, l); closed != expr.None {
			return closed
		}
	}
	// A phi that trails a recurrence is that recurrence one iteration earlier, if its start fits the pattern.
	if x.Loop(next) == l && x.Start(x.PreInc(next)) == phi.First {
		return x.PreInc(next)
	}
	if next == phi.First || x.Type(next) == ir.I1 && x.Kind(next) == expr.Constant && ev.IsTrue(x.ICmp(ir.EQ, phi.First, next), ev.Entry(l)) {
		return next
	}
	if rec := ev.narrowCounter(phi, next, l); rec != expr.None {
		return rec
	}
	return ev.alternatingPhi(phi, next, l)
}

// narrowCounter solves next = c + ext(trunc(phi) + step): a counter in the narrow type, as in (i + 1) & 255. It needs the
// start to have the same form.
func (ev *Evolution) narrowCounter(phi *Phi, next expr.Expr, l flow.Loop) expr.Expr {
	x := ev.X
	if x.IsPointer(next) {
		return expr.None
	}
	extension, c := x.SplitConstant(next)
	if !x.Kind(extension).IsExtension() {
		return expr.None
	}
	bits, narrow, signed := x.Bits(next), x.Bits(x.Arg(extension, 0)), x.Kind(extension).IsSigned()
	offset := x.Const(c, bits)
	start := x.Sub(phi.First, offset)
	rec := x.AddRec(l, x.Trunc(start, narrow), x.Trunc(x.Sub(next, x.Unknown(phi.Value)), narrow))
	if rec == expr.None || !ev.RangeAt(start, ev.Entry(l)).View(signed).Within(apint.Domain(narrow, signed)) {
		return expr.None
	}
	return x.Add(offset, x.Resize(rec, bits, signed))
}

// alternatingPhi solves a phi that is back at its start after two iterations: one of a swapped pair, c - phi, or phi ^ c.
func (ev *Evolution) alternatingPhi(phi *Phi, next expr.Expr, l flow.Loop) expr.Expr {
	x, f, second := ev.X, ev.F, expr.None
	if other := ev.HeaderPhi(x.Value(next)); other != nil && other.Next == phi.Value && ev.G.LoopOfValue(other.Value) == l {
		second = other.First
	} else if !x.IsPointer(next) {
		if sum := x.Add(next, x.Unknown(phi.Value)); x.DefinedBefore(sum, l) {
			second = x.Sub(sum, phi.First)
		} else if start, ok := x.Constant(phi.First); ok && f.Op(phi.Next) == ir.OpXor && f.Arg(phi.Next, 0) == phi.Value {
			if mask, ok := f.Int(f.Arg(phi.Next, 1)); ok {
				second = x.Const(start.Xor(mask), x.Bits(next))
			}
		}
	}
	if second == expr.None {
		return expr.None
	}
	return x.Select(x.Counter(l, 1), second, phi.First)
}

// refresh replaces the leaves of e that stand for since-solved phis of l or of the loops around it.
func (ev *Evolution) refresh(e expr.Expr, l flow.Loop) expr.Expr {
	if ev.G.Innermost(l) && ev.G.Depth(l) == 1 {
		return e // there is no other loop whose values could be out of date
	}
	fresh := ev.Transform(e, ev.Entry(l), func(part expr.Expr) (expr.Expr, bool) {
		if phi := ev.HeaderPhi(ev.X.Value(part)); phi != nil && phi.Solved != expr.None && ev.G.Contains(ev.G.LoopOfValue(phi.Value), l) {
			return phi.Solved, true
		}
		return part, false
	})
	if fresh == expr.None || ev.X.Size(fresh) > proof.MaxSize {
		return e
	}
	return fresh
}

// TestedPhi returns the unsolved phi of l that e is, or is the next value of.
func (ev *Evolution) TestedPhi(e expr.Expr, l flow.Loop) (phi *Phi, next bool) {
	phis := ev.loops[l].phis
	if phi := ev.HeaderPhi(ev.X.Value(e)); phi != nil && ev.G.LoopOfValue(phi.Value) == l && phi.Following != expr.None {
		return phi, false
	}
	for i := range phis[:min(len(phis), behaviour.MaxConjuncts)] {
		if phis[i].Following == e {
			return &phis[i], true
		}
	}
	return nil, false
}

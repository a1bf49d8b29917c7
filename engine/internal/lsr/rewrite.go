package lsr

import (
	"cmp"
	"errors"
	"slices"

	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/lsr/solver"
)

var errUnplaceable = errors.New("an invariant that had been accepted could not be placed before its loop")

// expansionCost estimates the instructions that computing an invariant adds before the loop. It refuses a division
// by a variable, which is slower than anything that it could save.
func (l *loop) expansionCost(e expr.Expr) (float64, bool) {
	estimate, ok := l.expander.Estimate(l.setupRequest(e))
	return float64(estimate.Cost + estimate.Phis), ok && estimate.Divisions == 0
}

func (l *loop) setupRequest(e expr.Expr) expand.Request {
	return expand.Request{Expr: e, Before: l.f.Terminator(l.preheader), Mode: expand.LSR, Name: "lsr.base"}
}

func (l *loop) rewrite(s solver.Solution) error {
	for i, u := range l.uses {
		if f := &l.formulas[s.Options[i]]; f.kind == untouched {
			l.markKept(u.value)
		} else {
			l.freezeNewDependencies(u, f)
		}
	}
	// The invariants come first: the expander must not see the loop half rewritten.
	registers := make([]ir.Value, len(l.uses))
	for i := range l.uses {
		if f := &l.formulas[s.Options[i]]; f.kind != untouched {
			if registers[i] = l.expander.Expand(l.setupRequest(l.exprOf(f.register, f.bits, f.base))); registers[i] == 0 {
				return cmp.Or(l.expander.Err(), errUnplaceable)
			}
		}
	}
	for i := range l.candidates {
		if err := l.buildVariable(int32(i), s); err != nil {
			return err
		}
	}
	w := writer{loop: l}
	for i, u := range l.uses {
		if f := &l.formulas[s.Options[i]]; f.kind != untouched {
			w.serve(u, f, registers[i])
		}
	}
	l.markReplaced()
	return nil
}

// markKept marks the derived values that v, a derived value or a comparison, is computed from.
func (l *loop) markKept(v ir.Value) {
	if d := l.derivedOf(v); d != nil {
		if d.kept {
			return
		}
		if d.kept = true; d.increment != 0 {
			return // a variable's own increment is kept only if the variable is not rebuilt; see markReplaced
		}
	}
	for _, operand := range l.f.Args(v) {
		if l.derivedOf(operand) != nil {
			l.markKept(operand)
		}
	}
}

// buildVariable makes a candidate's phi if a formula reads it. An existing variable is rebuilt too, without the flags
// that only its old uses justified, and with its increment as late as can be.
func (l *loop) buildVariable(i int32, s solver.Solution) error {
	f, c := l.f, &l.candidates[i]
	at, read := f.Terminator(c.block), false
	notAfter := func(v ir.Value) {
		if f.BlockOf(v) == c.block && f.Op(v) != ir.OpPhi && f.Precedes(v, at) {
			at = v
		}
	}
	for k, u := range l.uses {
		if formula := &l.formulas[s.Options[k]]; formula.kind == fromVariable && formula.candidate == i {
			if read = true; formula.post {
				notAfter(u.at.Before)
			}
		}
	}
	if !read {
		return nil
	}
	name := "lsr.iv"
	if c.phi != 0 {
		name = f.Hint(c.phi, "lsr")
	}
	readers := l.incrementReaders(c, s)
	for _, operand := range readers {
		notAfter(operand.User)
	}
	if c.current, c.next = l.expander.Counter(l.recurrenceExpr(c.recurrence), at, name); c.current == 0 {
		return cmp.Or(l.expander.Err(), errUnplaceable)
	}
	if c.phi != 0 {
		l.replaceVariable(c, readers)
	}
	return nil
}

// incrementReaders lists the operands that will go on reading the increment of an existing variable as they do now.
func (l *loop) incrementReaders(c *candidate, s solver.Solution) []ir.Use {
	if c.phi == 0 {
		return nil
	}
	increment := l.derivedOf(l.derivedOf(c.phi).increment)
	if increment == nil || !increment.kept || l.f.BlockOf(increment.value) != c.block {
		return nil
	}
	return slices.DeleteFunc(l.f.AppendUses(nil, increment.value), func(operand ir.Use) bool {
		if d := l.varying(operand.User); d != nil {
			return !d.kept || d.increment != 0
		}
		for i, u := range l.uses {
			if u.value == operand.User || slices.ContainsFunc(u.sites, func(s site) bool { return s.Use == operand }) {
				return l.formulas[s.Options[i]].kind != untouched
			}
		}
		return l.isDead(operand.User)
	})
}

// replaceVariable hands the users of an existing variable, and the given ones of its increment, to its rebuilt form.
func (l *loop) replaceVariable(c *candidate, readers []ir.Use) {
	f, old := l.f, l.derivedOf(c.phi)
	if len(readers) > 0 {
		next := f.Builder(f.After(c.next)).PointerCast(c.next, f.Type(c.phi), "lsr.cast")
		for _, operand := range readers {
			f.SetArg(operand.User, operand.Index, next)
		}
		l.derivedOf(old.increment).kept = false
	}
	start, _ := f.AtStart(l.header)
	f.ReplaceUses(c.phi, f.Builder(start).PointerCast(c.current, f.Type(c.phi), "lsr.cast"))
	old.kept = false
}

// markReplaced marks what the rewrite has made useless.
func (l *loop) markReplaced() {
	for i := range l.derived[:l.phis] {
		if d := &l.derived[i]; d.kept {
			l.markKept(d.increment)
		}
	}
	for i := range l.derived {
		if d := &l.derived[i]; !d.kept && !d.step.isZero() {
			l.salvage(d)
			l.markDead(d.value)
		}
	}
}

// markDead marks v dead, and whatever only dead values use, so that the enclosing loop does not count them as uses.
func (fn *function) markDead(v ir.Value) {
	if fn.growValues(); fn.values[v].dead {
		return
	}
	fn.values[v].dead, fn.dead = true, append(fn.dead, v)
	for next := len(fn.dead) - 1; next < len(fn.dead); next++ {
		for _, operand := range fn.f.Args(fn.dead[next]) {
			state := &fn.values[operand]
			state.deadUses++
			if fn.f.IsInstr(operand) && !state.dead && int(state.deadUses) == fn.f.NumUses(operand) && fn.f.IsRemovable(operand) {
				state.dead, fn.dead = true, append(fn.dead, operand)
			}
		}
	}
}

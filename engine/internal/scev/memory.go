package scev

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/scev/evolution"
)

// A Read is a load, or the measuring of a string, that the function need not contain.
type Read = evolution.Read

// Knows reports whether a was made with the program and trust of these options, and no edit has changed what it took from
// the other functions.
func (a *Analysis) Knows(options Options) bool {
	return a.options.Program == options.Program && a.options.Trust == options.Trust && a.options.ForPass == options.ForPass &&
		a.options.PlainExits == options.PlainExits && a.IsCurrent()
}

// IsCurrent reports whether what a took from the other functions still holds.
func (a *Analysis) IsCurrent() bool {
	return a.M.View().Current() && (a.strict == nil || a.strict.IsCurrent())
}

// Assumed returns what the analysis takes for granted of the parameters, because every caller passes such arguments.
func (a *Analysis) Assumed() []expr.Expr { return a.assumed }

// ReliableCount is StrictCount without what only memory.Informed knows, so a transformation may rely on it.
func (a *Analysis) ReliableCount(l flow.Loop) *Count {
	own := a.StrictCount(l)
	if !a.M.View().Presumed() || a.F.Checkpoint() != a.state {
		return own
	}
	if a.strict == nil {
		options := a.options
		options.Trust = memory.Strict
		a.strict = New(a.F, a.G, options)
	}
	count := *a.strict.StrictCount(l)
	count.Exits, count.Conditions = slices.Clone(count.Exits), slices.Clone(count.Conditions)
	parts := []*expr.Expr{&count.Exact, &count.Max, &count.Conditional}
	for i := range count.Exits {
		parts = append(parts, &count.Exits[i].Exact, &count.Exits[i].Max, &count.Exits[i].Passes)
	}
	for i := range count.Conditions {
		parts = append(parts, &count.Conditions[i])
	}
	count.Clashes = slices.Clone(count.Clashes)
	for i := range count.Clashes {
		parts = append(parts, &count.Clashes[i].Condition)
	}
	for _, e := range parts {
		if *e != expr.None {
			*e = a.X.Import(a.strict.X, *e)
		}
	}
	return &count
}

// Resolve returns what a read finds: a constant, a stored value, an earlier read or an entry leaf; or else None.
func (a *Analysis) Resolve(r Read) expr.Expr {
	a.pointOf(r.At, r.Address)
	return a.values.Resolve(r)
}

// OnEntry returns what a read would find on entering l, in which its address is invariant.
func (a *Analysis) OnEntry(r Read, l flow.Loop) expr.Expr {
	a.pointOf(r.At, r.Address)
	return a.values.OnEntry(r, l)
}

// ReadOf returns the read that v is, if it is a plain load or a call of strlen.
func (a *Analysis) ReadOf(v ir.Value) (Read, bool) {
	if !a.G.Reachable(a.G.BlockOf(v)) {
		return Read{}, false
	}
	a.reachBlock(a.G.BlockOf(v))
	return a.values.ReadOf(v)
}

// Witness returns the first of the Witnesses of an entry leaf, or none.
func (a *Analysis) Witness(leaf expr.Expr) ir.Value {
	if all := a.Witnesses(leaf); len(all) > 0 {
		return all[0]
	}
	return 0
}

// Witnesses returns the instructions in the loop of an entry leaf that it comes from: for a Load the loads of that address
// and type, for a StrLen the calls of strlen and the loads that scan the string, and for a Hoisted the instruction.
func (a *Analysis) Witnesses(leaf expr.Expr) (all []ir.Value) {
	x, l := a.X, a.X.EntryOf(leaf)
	if v := x.Instruction(leaf); v != 0 || l == flow.NoLoop {
		return slices.DeleteFunc([]ir.Value{v}, func(v ir.Value) bool { return v == 0 })
	}
	for _, v := range a.M.Accesses(l) {
		if a.F.Erased(v) || a.F.Type(v) != x.Type(leaf) && (x.Kind(leaf) != expr.StrLen || a.F.Type(v) != ir.I8) {
			continue
		}
		r, ok := a.ReadOf(v)
		if ok && x.Kind(leaf) == expr.StrLen && r.Kind == expr.Load && x.IsAffine(r.Address, a.G.LoopOfValue(v)) {
			r.Kind, r.Address = expr.StrLen, x.Start(r.Address)
		}
		if ok && r.Kind == x.Kind(leaf) && r.Address == x.Address(leaf) {
			all = append(all, v)
		}
	}
	return all
}

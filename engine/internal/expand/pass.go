package expand

import (
	"cmp"
	"fmt"
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/loopform"
	"scevscript/engine/internal/pass"
)

// PassOptions configure Pass.
type PassOptions struct {
	Mode   Mode
	Policy Policy
	Fresh  bool // rebuild the invariants too
}

// Pass returns expand-recurrences. It replaces each recurrence that something other than a recurrence uses by its own
// expansion, and deletes the old arithmetic. Of the old variables it keeps only those that the mode builds on.
func Pass(options PassOptions) pass.Pass {
	return pass.Pass{
		Name: "expand-recurrences", NeedsLoops: true, Serial: options.Policy != nil,
		Run: func(u *pass.Unit) error {
			u.CanonicalizeLoops()
			a, err := u.Analysis()
			if err != nil {
				return err
			}
			r := rebuilder{unit: u, options: options}
			r.Expander = New(a, Options{Target: u.Target, Policy: options.Policy, ProveFlags: true, Avoid: r.isRebuilt})
			return r.run()
		},
	}
}

type rebuilder struct {
	*Expander
	unit    *pass.Unit
	options PassOptions
	// The uses change last, so that every expansion can draw on the function as it was analysed.
	old, replacements []ir.Value
}

func (r *rebuilder) run() error {
	wanted := make([][]ir.Value, r.g.NumLoops()+1)
	for _, b := range r.g.Order() {
		for v := range r.f.Instrs(b) {
			if l := r.g.LoopOf(b); l != flow.NoLoop && r.isRebuilt(v) && r.hasOtherUser(v) {
				wanted[l] = append(wanted[l], v)
			}
		}
	}
	for l := flow.Loop(1); int(l) < len(wanted); l++ {
		if err := r.rebuildLoop(l, wanted[l]); err != nil {
			return err
		}
	}
	for i, v := range r.old {
		r.f.ReplaceUses(v, r.replacements[i])
	}
	loopform.LCSSA(r.f, r.g)
	loopform.DeleteDead(r.f, slices.Concat(r.old, r.replacements)...)
	return nil
}

func (r *rebuilder) rebuildLoop(l flow.Loop, values []ir.Value) error {
	header, before := r.g.Header(l), len(r.old)
	if len(values) == 0 {
		r.unit.Declined(header, "no-recurrences", pass.Text("it has no recurrence to rebuild"))
		return nil
	}
	if !r.unit.Allow(header, "rebuilt") {
		return nil
	}
	for _, v := range values {
		if replacement := r.Expand(r.request(v)); replacement != 0 {
			r.old, r.replacements = append(r.old, v), append(r.replacements, replacement)
		}
		if err := cmp.Or(r.Err(), r.unit.Ctx.Err()); err != nil {
			return err
		}
	}
	if rebuilt := len(r.old) - before; rebuilt > 0 {
		r.unit.Changed(header, "rebuilt", func() string { return fmt.Sprintf("rebuilt %d of %d recurrences", rebuilt, len(values)) })
	} else {
		r.unit.Declined(header, string(NoPosition), pass.Text("no instruction can stand where its recurrences are used"))
	}
	return nil
}

func (r *rebuilder) request(v ir.Value) Request {
	request := Request{
		Expr: r.a.Of(v), Before: v, Mode: r.options.Mode, Fresh: r.options.Fresh, Type: r.f.Type(v), Name: r.f.Hint(v, "new"),
	}
	if r.f.Op(v) == ir.OpPhi {
		start, _ := r.f.AtStart(r.f.BlockOf(v))
		request.Before = start.Before
	}
	if l := r.x.Loop(request.Expr); r.feedsBack(v, l) {
		request.PostInc = []flow.Loop{l}
	}
	return request
}

// feedsBack reports whether v is the increment of a variable of l, or is computed directly from one.
func (r *rebuilder) feedsBack(v ir.Value, l flow.Loop) bool {
	isIncrement := func(v ir.Value) bool { return r.variableOf(v, l) != 0 }
	return isIncrement(v) || r.f.Op(v) != ir.OpPhi && slices.ContainsFunc(r.f.Args(v), isIncrement)
}

// variableOf returns the phi of l that v is the increment of, or none.
func (r *rebuilder) variableOf(v ir.Value, l flow.Loop) ir.Value {
	for _, phi := range r.f.Args(v) {
		if r.f.Op(phi) == ir.OpPhi && r.f.BlockOf(phi) == r.g.Header(l) && slices.Contains(r.f.Args(phi), v) {
			return phi
		}
	}
	return 0
}

func (r *rebuilder) isRecurrence(v ir.Value) bool {
	return r.g.Position(v) != 0 && r.x.Kind(r.a.Of(v)) == expr.AddRec
}

// isRebuilt reports whether v is a recurrence, and not one of the variables that the mode builds on or its increment.
func (r *rebuilder) isRebuilt(v ir.Value) bool {
	if !r.isRecurrence(v) {
		return false
	}
	l, phi := r.x.Loop(r.a.Of(v)), v
	if r.f.Op(v) != ir.OpPhi {
		phi = r.variableOf(v, l)
	}
	if phi == 0 || r.f.BlockOf(phi) != r.g.Header(l) || r.options.Fresh {
		return true
	}
	rec := r.a.Of(phi)
	return r.options.Mode == Literal || r.options.Mode == Canonical && rec != r.x.Counter(l, r.x.Bits(rec))
}

func (r *rebuilder) hasOtherUser(v ir.Value) bool {
	for use := range r.f.Uses(v) {
		if !r.isRebuilt(use.User) || r.g.LoopOfValue(use.User) == flow.NoLoop {
			return true
		}
	}
	return false
}

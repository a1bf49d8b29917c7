package passes

import (
	"fmt"
	"iter"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/loopform"
	"scevscript/engine/internal/pass"
	"scevscript/engine/internal/ssa"
)

// LoopSimplify returns the pass loop-simplify.
func LoopSimplify() pass.Pass {
	return pass.Pass{Name: "loop-simplify", NeedsLoops: true, Run: func(u *pass.Unit) error {
		before := u.Graph()
		changed, err := attempt(u, "simplified", func() { u.SimplifyLoops() })
		if err != nil || u.Remarks == nil {
			return err
		}
		after := u.Graph()
		for l := flow.Loop(1); int(l) <= before.NumLoops(); l++ {
			switch header := before.Header(l); {
			case loopform.IsSimple(before, l):
			case loopform.IsSimple(after, after.LoopOf(header)):
				u.Changed(header, "simplified", pass.Text("it now has a preheader, one backedge and dedicated exits"))
			case changed || u.Gate == nil:
				u.Declined(header, "unsplittable-edge", pass.Text("a computed jump or an exception edge cannot be split"))
			}
		}
		return nil
	}}
}

// Mem2Reg returns the pass mem2reg.
func Mem2Reg() pass.Pass {
	return pass.Pass{Name: "mem2reg", Run: func(u *pass.Unit) error {
		var n int
		changed, err := attempt(u, "promoted", func() { n = ssa.Promote(u.F, u.Graph()) })
		if changed {
			u.Changed(0, "promoted", func() string { return "promoted " + counted(n, "variable") })
		}
		return err
	}}
}

// LCSSA returns the pass lcssa.
func LCSSA() pass.Pass {
	return pass.Pass{Name: "lcssa", NeedsLoops: true, Run: func(u *pass.Unit) error {
		changed, err := attempt(u, "closed", func() { loopform.LCSSA(u.F, u.Graph()) })
		if changed {
			u.Changed(0, "closed", pass.Text("values now leave their loops through phis"))
		}
		return err
	}}
}

// DCE returns the pass dce.
func DCE() pass.Pass {
	return pass.Pass{Name: "dce", Run: func(u *pass.Unit) error {
		var n int
		changed, err := attempt(u, "deleted", func() { n = loopform.DeleteAllDead(u.F) })
		if changed {
			u.Changed(0, "deleted", func() string { return "deleted " + counted(n, "instruction") })
		}
		return err
	}}
}

// attempt makes one transformation of the whole function, and reports whether
// it changed anything. Only then is the bisection asked, and if it refuses, the
// change is undone.
func attempt(u *pass.Unit, code string, change func()) (bool, error) {
	before := u.F.Checkpoint()
	change()
	if u.F.Checkpoint() == before {
		return false, nil
	}
	if u.Allow(0, code) {
		return true, nil
	}
	return false, u.F.Rollback(before)
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// ownInstrs yields the instructions of l that lie in no inner loop, on the terms of ir.Func.Instrs.
func ownInstrs(f *ir.Func, g *flow.Graph, l flow.Loop) iter.Seq[ir.Value] {
	return func(yield func(ir.Value) bool) {
		for b := range g.OwnBlocks(l) {
			for v := range f.Instrs(b) {
				if !yield(v) {
					return
				}
			}
		}
	}
}

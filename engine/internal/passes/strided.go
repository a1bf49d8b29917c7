package passes

import (
	"iter"
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/pass"
	"scevscript/engine/internal/scev"
)

// stridedMetadata is what LLVM's Falkor back end reads.
const stridedMetadata = "falkor.strided.access"

// MarkStrided returns the pass mark-strided, which marks the loads of innermost
// loops whose addresses are affine recurrences of those loops.
func MarkStrided() pass.Pass {
	return pass.Pass{Name: "mark-strided", NeedsLoops: true, Run: func(u *pass.Unit) error {
		a, err := u.Analysis()
		if err != nil {
			return err
		}
		for l := range innermostLoops(u, a.G) {
			header := a.G.Header(l)
			strided := stridedAccesses(a, l, false)
			unmarked := slices.DeleteFunc(slices.Clone(strided), func(s stridedAccess) bool {
				return u.F.Metadata(s.instr, stridedMetadata) != ""
			})
			switch {
			case len(strided) == 0:
				u.Declined(header, "no-strided-access", pass.Text("no load moves by a fixed stride"))
			case len(unmarked) == 0:
				u.Declined(header, "already-marked", pass.Text("its strided loads are marked already"))
			case u.Allow(header, "marked"):
				for _, s := range unmarked {
					u.F.SetMetadata(s.instr, stridedMetadata, ir.Tuple())
				}
				u.Changed(header, "marked", func() string { return "marked " + counted(len(unmarked), "load") })
			}
		}
		return nil
	}}
}

// innermostLoops yields the loops that hold no other, and leaves a remark on the rest.
func innermostLoops(u *pass.Unit, g *flow.Graph) iter.Seq[flow.Loop] {
	return func(yield func(flow.Loop) bool) {
		for l := flow.Loop(1); int(l) <= g.NumLoops(); l++ {
			if !g.Innermost(l) {
				u.Declined(g.Header(l), "not-innermost", pass.Text("it holds another loop"))
			} else if !yield(l) {
				return
			}
		}
	}
}

// A stridedAccess is a load or store whose address is an affine recurrence of its loop.
type stridedAccess struct {
	instr   ir.Value
	address expr.Expr
}

func stridedAccesses(a *scev.Analysis, l flow.Loop, stores bool) (found []stridedAccess) {
	f := a.F
	for v := range ownInstrs(f, a.G, l) {
		if op := f.Op(v); op == ir.OpLoad || stores && op == ir.OpStore {
			pointer, _ := f.Access(v)
			if address := a.OfAt(pointer, f.BlockOf(v)); a.X.IsAffine(address, l) {
				found = append(found, stridedAccess{v, address})
			}
		}
	}
	return found
}

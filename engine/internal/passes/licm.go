package passes

import (
	"slices"
	"strings"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/pass"
)

// LICM returns the pass licm. It visits definitions before their uses and moves
// each pure instruction straight to the outermost preheader that its operands
// allow, so one sweep hoists whole chains out of whole nests.
//
// A hoisted instruction keeps its flags: it computes the same value from the
// same operands, and poison does no harm until a use, which stays where it was.
func LICM() pass.Pass {
	return pass.Pass{Name: "licm", NeedsLoops: true, Run: func(u *pass.Unit) error {
		g := u.SimplifyLoops()
		h := hoister{u: u, f: u.F, g: g, hoisted: make([]int, g.NumLoops()+1)}
		for _, b := range g.Order() {
			h.visit(b)
		}
		for l := flow.Loop(1); int(l) <= g.NumLoops(); l++ {
			switch n := h.hoisted[l]; {
			case n > 0:
				u.Changed(g.Header(l), "hoisted", func() string { return "hoisted " + counted(n, "instruction") })
			case g.Preheader(l) == 0:
				u.Declined(g.Header(l), "no-preheader", pass.Text("an edge into the loop cannot be split"))
			default:
				u.Declined(g.Header(l), "nothing-invariant", pass.Text("no instruction is both invariant and safe to run early"))
			}
		}
		return nil
	}}
}

type hoister struct {
	u       *pass.Unit
	f       *ir.Func
	g       *flow.Graph
	nest    []flow.Loop // the loops around the current block, outermost first
	hoisted []int       // by the loop that the instructions were in
}

func (h *hoister) visit(b ir.Block) {
	f, g := h.f, h.g
	l := g.LoopOf(b)
	if l == flow.NoLoop {
		return
	}
	h.nest = append(h.nest[:g.Depth(l)-1], l)
	certain := g.Header(l) == b // whether entering l is certain to run the instruction
	for v := range f.Instrs(b) {
		if isPure(f, v) {
			h.hoist(v, certain)
		}
		certain = certain && !f.Effects(v).Any(ir.MayNotContinue|ir.Synchronizes)
	}
}

func (h *hoister) hoist(v ir.Value, certain bool) {
	f, g := h.f, h.g
	l, depth := h.nest[len(h.nest)-1], 0
	for _, arg := range f.Args(v) {
		depth = max(depth, g.Depth(g.CommonLoop(g.LoopOf(f.BlockOf(arg)), l)))
	}
	if !canSpeculate(f, v) {
		if !certain {
			return
		}
		depth = max(depth, len(h.nest)-1)
	}
	for _, left := range h.nest[depth:] {
		if preheader := g.Preheader(left); preheader != 0 {
			if h.u.Allow(g.Header(l), "hoisted") {
				f.Move(v, f.AtEnd(preheader))
				dropPromises(f, v)
				if f.Op(v) != ir.OpCall {
					f.SetMetadata(v, "dbg", "") // a debugger would seem to enter the loop early
				}
				h.hoisted[l]++
			}
			return
		}
	}
}

// dropPromises takes from a hoisted instruction the metadata that may have held only where it stood.
// What stays is about the instruction itself, or makes no worse than poison.
func dropPromises(f *ir.Func, v ir.Value) {
	for kind := range f.Attachments(v) {
		if !slices.Contains([]string{"dbg", "range", "nonnull", "align", "fpmath", "annotation", "prof", "unpredictable"}, kind) {
			f.SetMetadata(v, kind, "")
		}
	}
}

// isPure reports whether v's result depends on its operands alone.
func isPure(f *ir.Func, v ir.Value) bool {
	if f.Attrs().Has(ir.StrictFP) && usesFloats(f, v) { // the rounding mode may change, and exceptions be read
		return false
	}
	switch op := f.Op(v); op {
	case ir.OpPtrToInt, ir.OpPtrToAddr: // a collector may move the object meanwhile
		return !f.Module.Layout.IsNonIntegral(f.Type(f.Arg(v, 0)))
	case ir.OpIntToPtr:
		return !f.Module.Layout.IsNonIntegral(f.Type(v))
	case ir.OpCall:
		return f.Effects(v) == 0 && f.IsRemovable(v) && f.Type(v) != ir.Void && f.Type(v) != ir.Token &&
			len(f.CallSite(v).Bundles) == 0 && f.CalledFunc(v) != nil && !mayChangeThread(f, v)
	case ir.OpFNeg, ir.OpICmp, ir.OpFCmp, ir.OpSelect, ir.OpFreeze, ir.OpGEP, ir.OpExtractElement,
		ir.OpInsertElement, ir.OpShuffleVector, ir.OpExtractValue, ir.OpInsertValue:
		return true
	default:
		return op.IsBinary() || op.IsCast()
	}
}

func usesFloats(f *ir.Func, v ir.Value) bool {
	isFloat := func(v ir.Value) bool { return f.Module.Types.Scalar(f.Type(v)).IsFloat() }
	return isFloat(v) || slices.ContainsFunc(f.Args(v), isFloat)
}

// mayChangeThread reports whether the call v may depend on the thread, in a function that may go from
// one thread to another.
func mayChangeThread(f *ir.Func, v ir.Value) bool {
	id := f.Intrinsic(v)
	return f.IsCoroutine() && (id == ir.NotIntrinsic || id == ir.OtherIntrinsic || id == ir.ThreadLocalAddress)
}

// canSpeculate reports whether a pure instruction or a constant is defined for
// all operands, so that it may run where it did not before.
func canSpeculate(f *ir.Func, v ir.Value) bool {
	if slices.ContainsFunc(f.Args(v), func(arg ir.Value) bool { return f.IsConst(arg) && !canSpeculate(f, arg) }) {
		return false
	}
	switch op := f.Op(v); {
	case op.IsDivision():
		n, ok := f.Int64(f.Arg(v, 1))
		return ok && n != 0 && (n != -1 || op == ir.OpUDiv || op == ir.OpURem)
	case op == ir.OpCall:
		for i := range f.CallArgs(v) {
			if makesPromise(f.ArgAttrs(v, i)) {
				return false
			}
		}
		return f.CallAttrs(v)&ir.Speculatable != 0 && !makesPromise(f.ValueAttrs(v)) && !f.IsNoUndef(v)
	}
	return true
}

// makesPromise reports whether some value would be undefined behaviour under these attributes.
func makesPromise(a *ir.Attrs) bool {
	return a.Has(ir.NoUndef) || a.ByVal != 0 || strings.Contains(a.Text, "dereferenceable") || a.Dereferenceable > 0
}

package passes

import (
	"slices"
	"strings"

	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/pass"
)

// LICM returns the pass licm. It visits definitions before their uses and moves
// each pure instruction straight to the outermost preheader that its operands
// allow, so one sweep hoists whole chains out of whole nests.
//
// A hoisted instruction keeps its flags: it computes the same value from the
// same operands, and poison does no harm until a use, which stays where it was.
//
// A load, or a call that only reads, also leaves the loops that do not write what it reads
// (licm_memory.go). Then the places that a loop both reads and writes go into registers (licm_promote.go).
//
// With a policy, that decides how far each instruction goes, and may also sink it; see placer.
func LICM(policy expand.Policy) pass.Pass {
	return pass.Pass{Name: "licm", NeedsLoops: true, Serial: policy != nil, Run: func(u *pass.Unit) error {
		u.SimplifyLoops()
		g := u.Graph()
		h := hoister{
			u: u, f: u.F, g: g, memory: u.Memory(), runs: behaviour.New(u.F, g),
			hoisted: make([]int, g.NumLoops()+1), sunk: make([]int, g.NumLoops()+1),
		}
		if policy != nil {
			a, err := u.Analysis()
			if err != nil {
				return err
			}
			h.placer = newPlacer(expand.New(a, expand.Options{Target: u.Target, Policy: policy}))
		}
		for _, b := range g.Order() {
			if err := h.visit(b); err != nil {
				return err
			}
		}
		for l := flow.Loop(1); int(l) <= g.NumLoops() && h.movedLoad; l++ {
			h.mergeHoistedReads(l)
		}
		promoted := promotePlaces(u)
		for l := flow.Loop(1); int(l) <= g.NumLoops(); l++ {
			h.remark(l, promoted[l])
		}
		return nil
	}}
}

type hoister struct {
	u         *pass.Unit
	f         *ir.Func
	g         *flow.Graph
	memory    *memory.Function
	runs      *behaviour.Loops
	movedLoad bool
	placer    *placer     // nil without a policy
	nest      []flow.Loop // the loops around the current block, outermost first
	hoisted   []int       // by the loop that the instructions were in
	sunk      []int       // by the loop that they are in now
}

func (h *hoister) remark(l flow.Loop, promoted int) {
	header := h.g.Header(l)
	if promoted > 0 {
		h.u.Changed(header, "promoted", func() string { return "moved " + counted(promoted, "variable") + " from memory into registers" })
	}
	if n := h.sunk[l]; n > 0 {
		h.u.Changed(header, "sunk", func() string { return "sank " + counted(n, "instruction") + " into it" })
	}
	switch n := h.hoisted[l]; {
	case n > 0:
		h.u.Changed(header, "hoisted", func() string { return "hoisted " + counted(n, "instruction") })
	case h.sunk[l]+promoted > 0:
	case h.g.Preheader(l) == 0:
		h.u.Declined(header, "no-preheader", pass.Text("an edge into the loop cannot be split"))
	case h.placer != nil:
		h.u.Declined(header, "nothing-invariant", pass.Text("no instruction can move, or the policy moved none"))
	default:
		h.u.Declined(header, "nothing-invariant", pass.Text("no instruction is both invariant and safe to run early"))
	}
}

func (h *hoister) visit(b ir.Block) error {
	f, g := h.f, h.g
	l := g.LoopOf(b)
	switch {
	case l != flow.NoLoop:
		h.nest = append(h.nest[:g.Depth(l)-1], l)
	case h.placer == nil:
		return nil
	}
	h.runs.Tail(l) // it has to see the nest before anything moves
	for v := range f.Instrs(b) {
		var err error
		if isPure(f, v) {
			err = h.hoist(v, h.loopsToLeave(v))
		} else if l != flow.NoLoop && isReader(f, v) {
			err = h.hoist(v, h.unwritten(v, h.loopsToLeave(v)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// loopsToLeave returns the loops before which v has its operands and is defined, outermost first.
func (h *hoister) loopsToLeave(v ir.Value) []flow.Loop {
	f, g := h.f, h.g
	l, depth := g.LoopOf(f.BlockOf(v)), 0
	if l == flow.NoLoop {
		return nil
	}
	for _, arg := range f.Args(v) {
		depth = max(depth, g.Depth(g.CommonLoop(g.LoopOf(f.BlockOf(arg)), l)))
	}
	if depth < len(h.nest) && !h.canSpeculate(v) {
		if l != g.LoopOfValue(v) || !h.runs.Certain(v) {
			return nil
		}
		depth = max(depth, g.Depth(outermostCertain(f, g, h.runs, v))-1)
	}
	return h.nest[depth:]
}

// outermostCertain returns the outermost loop that cannot be entered without entering the innermost around v.
func outermostCertain(f *ir.Func, g *flow.Graph, runs *behaviour.Loops, v ir.Value) flow.Loop {
	l := g.LoopOfValue(v)
	for g.Preheader(l) != 0 && g.LoopOf(g.Preheader(l)) == g.Parent(l) && runs.Certain(f.Last(g.Preheader(l))) {
		l = g.Parent(l)
	}
	return l
}

func (h *hoister) canSpeculate(v ir.Value) bool {
	if h.f.Op(v) == ir.OpLoad {
		return canLoadEarly(h.f, h.memory, v)
	}
	return h.f.Effects(v) == 0 && canSpeculate(h.f, v)
}

// hoist moves v out of the first of the loops that has a preheader, or out of the one that the policy picks.
func (h *hoister) hoist(v ir.Value, loops []flow.Loop) error {
	f, g := h.f, h.g
	var positions []ir.Position
	for _, left := range loops {
		switch preheader, from := g.Preheader(left), g.LoopOf(f.BlockOf(v)); {
		case preheader == 0:
		case h.placer != nil:
			positions = append(positions, f.Before(f.Last(preheader)))
		default:
			if h.u.Allow(g.Header(from), "hoisted") {
				f.Move(v, f.AtEnd(preheader))
				h.noteHoisted(v, from)
			}
			return nil
		}
	}
	if h.placer == nil {
		return nil
	}
	return h.place(v, positions)
}

func (h *hoister) noteHoisted(v ir.Value, from flow.Loop) {
	if h.f.Op(v) == ir.OpLoad {
		h.movedLoad = true
	}
	left := h.g.Depth(h.g.LoopOf(h.f.BlockOf(v))) + 1 // the depth of the outermost loop that it has left
	dropPromises(h.f, v, h.runs.Certain(v) && h.g.Depth(outermostCertain(h.f, h.g, h.runs, v)) <= left)
	if h.f.Op(v) != ir.OpCall {
		h.f.SetMetadata(v, "dbg", "") // a debugger would seem to enter the loop early
	}
	h.hoisted[from]++
}

// dropPromises takes from a hoisted instruction the metadata that may have held only where it stood. What is about the
// instruction itself, or makes no worse than poison, stays. So does what is about its value, if it was certain to run.
func dropPromises(f *ir.Func, v ir.Value, certain bool) {
	for kind := range f.Attachments(v) {
		switch kind {
		case "dbg", "nonnull", "align", "fpmath", "annotation", "prof", "unpredictable", "nosanitize":
		case "tbaa", "noundef", "invariant.load", "range": // before LLVM 17, a value outside its range is undefined behaviour
			if !certain {
				f.SetMetadata(v, kind, "")
			}
		default:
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

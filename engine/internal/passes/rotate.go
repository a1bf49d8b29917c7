package passes

import (
	"cmp"
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/loopform"
	"scevscript/engine/internal/pass"
)

// LoopRotate returns the pass loop-rotate, which turns
//
//	while (test) body    into    if (test) do body while (test)
//
// The header's instructions are copied into the preheader for the first test,
// and the header itself becomes the end of the latch. A rotation makes no block
// and keeps LCSSA form, so all loops are rotated on one graph, outer ones first.
func LoopRotate(o *Options) pass.Pass {
	maxHeader := o.Int("max_header", 32, "the most instructions, phis aside, that are copied")
	return pass.Pass{Name: "loop-rotate", NeedsLoops: true, Run: func(u *pass.Unit) error {
		f, g := u.F, u.CanonicalizeLoops()
		version, homes := f.Version(), recordHomes(f)
		var unused []ir.Value
		for l := flow.Loop(1); int(l) <= g.NumLoops(); l++ {
			header := g.Header(l)
			if code, why := rotationObstacle(f, g, l, maxHeader); code != "" {
				u.Declined(header, code, pass.Text(why))
			} else if u.Allow(header, "rotated") {
				u.Changed(header, "rotated", pass.Text("the exit test now ends the loop"))
				unused = append(unused, newRotation(f, g, l, homes).run()...)
			}
		}
		if f.Version() != version {
			loopform.DeleteDead(f, unused...)
			u.SimplifyLoops()
		}
		return nil
	}}
}

func rotationObstacle(f *ir.Func, g *flow.Graph, l flow.Loop, maxHeader int) (code, why string) {
	if !loopform.IsSimple(g, l) || f.AddressTaken(g.Header(l)) {
		return "not-simple", "a computed jump or an exception edge keeps it from having a preheader, one latch and dedicated exits"
	}
	header, latch := g.Header(l), g.Latch(l)
	if len(f.Succs(latch)) != 1 || f.Op(f.Last(latch)) != ir.OpBr {
		return "already-rotated", "its latch has an exit test already"
	}
	cond, a, b := f.CondBr(f.Last(header))
	if cond == 0 || g.InLoop(l, a) == g.InLoop(l, b) {
		return "header-does-not-exit", "its header does not end in a two-way exit test"
	}
	size := 0
	for v := f.FirstNonPhi(header); v != 0; v = f.Next(v) {
		if size++; size > maxHeader {
			return "header-too-large", "its header is too large to copy"
		}
		if why := loopform.WhyNotCopy(f, v); why != "" {
			return "cannot-duplicate", "its header holds an instruction that may not be copied: " + why
		}
	}
	return "", ""
}

// recordHomes returns the block of each debug record.
func recordHomes(f *ir.Func) map[ir.Record]ir.Block {
	if !f.HasDebugRecords() {
		return nil
	}
	homes := map[ir.Record]ir.Block{}
	var records []ir.Record
	for v := range f.AllInstrs() {
		records = f.AppendRecords(records[:0], v)
		for _, r := range records {
			homes[r] = f.BlockOf(v)
		}
	}
	return homes
}

// In a rotation, body is the header's successor in the loop. It has no other
// predecessor, because an inner loop's header would be behind a preheader.
type rotation struct {
	f     *ir.Func
	g     *flow.Graph
	loop  flow.Loop
	homes map[ir.Record]ir.Block

	preheader, header, body, latch, exit ir.Block
	first                                loopform.Copy // the header's values on the first iteration
}

func newRotation(f *ir.Func, g *flow.Graph, l flow.Loop, homes map[ir.Record]ir.Block) *rotation {
	r := &rotation{f: f, g: g, loop: l, homes: homes, preheader: g.Preheader(l), header: g.Header(l), latch: g.Latch(l)}
	if _, r.body, r.exit = f.CondBr(f.Last(r.header)); !g.InLoop(l, r.body) {
		r.body, r.exit = r.exit, r.body
	}
	return r
}

// run returns values that may have become dead.
func (r *rotation) run() (unused []ir.Value) {
	f := r.f
	r.copyHeader()
	for _, b := range [...]ir.Block{r.body, r.exit} {
		for phi := range f.Phis(b) {
			f.AddIncoming(phi, r.first.Value(f.Incoming(phi, r.header)), r.preheader)
		}
	}
	rejoined := loopform.Copy{Values: map[ir.Value]ir.Value{}}
	for v := range f.Instrs(r.header) {
		rejoined.Values[v] = r.rejoin(v)
		unused = append(unused, v, r.first.Value(v), rejoined.Values[v])
	}
	if f.HasDebugRecords() {
		r.restateRecords(rejoined)
	}
	r.mergeIntoLatch()
	if cond, ifTrue, _ := f.CondBr(f.Last(r.preheader)); cond == f.ConstBool(ifTrue == r.body) {
		loopform.FoldBranch(f, r.g, r.preheader, r.body)
		r.discountFirstTest()
	}
	return unused
}

func (r *rotation) copyHeader() {
	f := r.f
	jump := f.Last(r.preheader)
	r.first = loopform.CopyInto(f, r.header, r.preheader, "first")
	f.Erase(jump)
	for v := f.FirstNonPhi(r.header); v != 0; v = f.Next(v) {
		// A comparison of two constants, as in a loop from 0 to 10, may make the guard needless.
		if copied := r.first.Values[v]; f.Op(v) == ir.OpICmp {
			if result := foldConstants(f, copied); result != 0 {
				f.ReplaceUses(copied, result)
				f.Erase(copied)
				r.first.Values[v] = result
			}
		}
	}
}

// discountFirstTest corrects the weights of the exit test once the guard is gone. The loop is entered
// as often as it is left, and that many of the tests which stayed in it are no longer made. With a
// guard, both copies keep the old odds, and so every block its frequency.
func (r *rotation) discountFirstTest() {
	test := r.f.Last(r.latch)
	if old := r.f.BranchWeights(test); old != nil {
		weights, stay := []uint64{uint64(old[0]), uint64(old[1])}, slices.Index(r.f.Targets(test), r.body)
		weights[stay] -= min(weights[0], weights[1])
		r.f.SetBranchWeights(test, weights...)
	}
}

// rejoin gives the rest of the loop a phi of the header's value v and its first
// copy. It returns that phi, or poison if nothing there uses v.
func (r *rotation) rejoin(v ir.Value) (phi ir.Value) {
	f := r.f
	for _, use := range f.AppendUses(nil, v) {
		if f.UseBlock(use) == r.header {
			continue
		}
		if phi == 0 {
			phi = f.Insert(f.Before(f.FirstNonPhi(r.body)), ir.Instr{
				Op: ir.OpPhi, Type: f.Type(v), Name: f.Hint(v, "now"),
				Args: []ir.Value{r.first.Value(v), v}, Targets: []ir.Block{r.preheader, r.header},
			})
		}
		f.SetArg(use.User, use.Index, phi)
	}
	for _, record := range f.DebugUses(v) {
		switch home := r.homes[record]; {
		case home == r.header:
		case phi != 0 && r.g.InLoop(r.loop, home):
			loopform.ReplaceInRecord(f, record, v, phi)
		default:
			loopform.ReplaceInRecord(f, record, v, f.Poison(f.Type(v)))
		}
	}
	return cmp.Or(phi, f.Poison(f.Type(v)))
}

// restateRecords begins the body with what both copies of the header told a
// debugger. The anchor gets those records in front of the body's own.
func (r *rotation) restateRecords(rejoined loopform.Copy) {
	f := r.f
	anchor := f.Insert(f.Before(f.FirstNonPhi(r.body)), ir.Instr{Op: ir.OpUnreachable, Type: ir.Void})
	for v := range f.Instrs(r.header) {
		rejoined.CopyRecords(f, v, anchor)
	}
	f.Erase(anchor)
}

// mergeIntoLatch removes the header, which only the latch now reaches.
func (r *rotation) mergeIntoLatch() {
	f := r.f
	for _, phi := range slices.Collect(f.Phis(r.header)) {
		f.ReplaceUses(phi, f.Incoming(phi, r.latch))
		f.Erase(phi)
	}
	jump, test := f.Last(r.latch), f.Last(r.header)
	f.SetMetadata(test, "llvm.loop", f.Metadata(jump, "llvm.loop"))
	f.MoveTail(f.First(r.header), r.latch)
	f.Erase(jump)
	f.EraseBlock(r.header)
	for _, b := range [...]ir.Block{r.body, r.exit} {
		for phi := range f.Phis(b) {
			f.ReplaceTarget(phi, r.header, r.latch)
		}
	}
}

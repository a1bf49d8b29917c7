package equiv

import (
	"context"
	"slices"
	"strings"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
)

// shrinkSteps bounds the instructions that are run to make a refutation simpler.
const shrinkSteps = 3_000_000

// A shrinker keeps a change only if the two functions still differ.
type shrinker struct {
	*checker
	scenario *interp.Scenario
	trial    interp.Trial
	budget   int
}

func (s *shrinker) differs(scenario *interp.Scenario) bool {
	if s.budget <= 0 {
		return false
	}
	pair := interp.NewPair(s.replays, s.before, s.after, s.interpreter)
	pair.SetSteps(2*s.trial.Before.Steps + 1000)
	trial := pair.Try(scenario)
	if s.budget -= 1000 + trial.Before.Steps; trial.Difference.IsZero() {
		return false
	}
	if s.budget -= 16 * trial.Before.Steps; s.objection(scenario, trial) != "" {
		return false
	}
	s.scenario, s.trial = scenario, trial
	return true
}

func (s *shrinker) attempt(change func(*interp.Scenario)) bool {
	simpler := s.scenario.Clone()
	change(simpler)
	return s.differs(simpler)
}

// refute reports a difference, in as plain a scenario as can be found quickly.
func (c *checker) refute(scenario *interp.Scenario, trial interp.Trial) {
	s := &shrinker{c, scenario, trial, shrinkSteps}
	if !slices.ContainsFunc(c.Inputs, scenario.IsGiven) {
		s.simplifyScenario()
	}
	c.report.Add(s.trial, s.scenario)
	c.report.Verdict, c.report.Scenario = Refuted, s.scenario
	name, isGlobal := strings.CutPrefix(s.trial.Difference.Object, "@")
	isInternal := func(g *ir.Global) bool { return g != nil && g.Internal }
	c.report.Internal = isGlobal && isInternal(c.Before.Global(name)) ||
		slices.ContainsFunc(s.scenario.Cells, func(cell interp.Cell) bool { return isInternal(c.pair.Original.GlobalAt(cell.Address)) })
}

func (s *shrinker) simplifyScenario() {
	s.attempt(func(t *interp.Scenario) { t.Meddles = false })
	s.attempt(func(t *interp.Scenario) { t.Throws = 0 })
	s.attempt(func(t *interp.Scenario) { t.Answers, t.Seed = nil, 0 })
	for i, p := range s.before.Params() {
		s.lessen(s.before.Type(p), func(t *interp.Scenario) (*apint.Int, *bool) { return &t.Args[i].Bits, &t.Args[i].Poison })
	}
	for size := len(s.scenario.Cells); size > 0; size /= 2 {
		for end := len(s.scenario.Cells); end >= size; end -= size {
			s.attempt(func(t *interp.Scenario) { t.Cells = slices.Delete(t.Cells, end-size, end) })
		}
	}
	for i, cell := range s.scenario.Cells {
		s.lessen(cell.Type, func(t *interp.Scenario) (*apint.Int, *bool) { return &t.Cells[i].Bits, &t.Cells[i].Poison })
	}
}

// lessen tries a value in place of poison, and smaller numbers in place of an integer.
func (s *shrinker) lessen(t ir.Type, place func(*interp.Scenario) (*apint.Int, *bool)) {
	set := func(n apint.Int) bool {
		return s.attempt(func(simpler *interp.Scenario) {
			bits, poison := place(simpler)
			*bits, *poison = n, false
		})
	}
	bits, poison := place(s.scenario)
	if *poison {
		set(apint.Int{})
	}
	if *poison || !t.IsInt() {
		return
	}
	n := bits.Signed(t.Bits())
	for _, plain := range []int64{0, 1, -1, 2} {
		if n.Is(plain) || set(apint.New(plain)) {
			return
		}
	}
	for n = n.Div(apint.New(2)); n.BitLen() > 1 && set(n); n = n.Div(apint.New(2)) {
	}
}

// Shrink returns two small modules whose functions still differ in a scenario that refutes them. It edits the
// functions, so they should be clones.
func (m *Modules) Shrink(ctx context.Context, before, after *ir.Func, scenario *interp.Scenario, opts interp.Options) (texts [2]string) {
	c := m.newChecker(ctx, before, after, Options{Interpreter: opts})
	c.pair.SetSteps(5 * interp.DefaultSteps)
	s := &shrinker{c, scenario, c.pair.Try(scenario), 10 * shrinkSteps}
	entered := map[Block]bool{}
	for _, machine := range []*interp.Machine{c.pair.Original, c.pair.Replacement} {
		machine.Visited(func(f *ir.Func, b ir.Block) { entered[Block{f, b}] = true })
	}
	s.dropSharedEffects()
	for i, f := range []*ir.Func{before, after} {
		s.edit(func() { cutUnentered(f, entered) })
		s.edit(func() { dropUnused(f) })
		texts[i] = irtext.NewOutline(irtext.Print(f.Module, false)).Extract(f.Global, true)
	}
	return texts
}

// edit makes a change to the functions, and takes it back unless they still differ.
func (s *shrinker) edit(change func()) {
	before, after := s.before.Checkpoint(), s.after.Checkpoint()
	if change(); s.ctx.Err() != nil || !s.differs(s.scenario) {
		_, _ = s.before.Rollback(before), s.after.Rollback(after) // fresh checkpoints are never stale
	}
}

// dropSharedEffects erases stores and calls in pairs, one from each function, so that what differs is still the same.
func (s *shrinker) dropSharedEffects() {
	effects := func(f *ir.Func) map[string][]ir.Value {
		found := map[string][]ir.Value{}
		for v := range f.AllInstrs() {
			if !f.Op(v).IsTerminator() && f.Effects(v).Any(ir.Writes) && f.NumUses(v) == 0 {
				found[shapeOf(f, v)] = append(found[shapeOf(f, v)], v)
			}
		}
		return found
	}
	old, updated := effects(s.before), effects(s.after)
	for _, v := range slices.Collect(s.before.AllInstrs()) {
		shape := shapeOf(s.before, v)
		if i := slices.Index(old[shape], v); i >= 0 && len(old[shape]) == len(updated[shape]) {
			s.edit(func() {
				s.before.Erase(v)
				s.after.Erase(updated[shape][i])
			})
		}
	}
}

// cutUnentered replaces the blocks that the refuting run does not enter by one that is unreachable.
func cutUnentered(f *ir.Func, entered map[Block]bool) {
	var cut []ir.Block
	for b := range f.Blocks() {
		if !entered[Block{f, b}] {
			cut = append(cut, b)
		}
		if f.AddressTaken(b) || f.Op(f.FirstNonPhi(b)).IsPad() {
			return
		}
	}
	if len(cut) == 0 {
		return
	}
	nowhere := f.NewBlock("not.run", 0)
	f.Insert(f.AtEnd(nowhere), ir.Instr{Op: ir.OpUnreachable, Type: ir.Void})
	for _, b := range cut {
		for _, from := range f.Preds(b) {
			f.ReplaceTarget(f.Terminator(from), b, nowhere)
		}
	}
	for b := range f.Blocks() {
		for phi := range f.Phis(b) {
			for i := len(f.Args(phi)) - 1; i >= 0; i-- {
				if !entered[Block{f, f.Targets(phi)[i]}] {
					f.RemoveIncoming(phi, i)
				}
			}
		}
	}
	for _, b := range cut {
		f.EraseBlock(b)
	}
}

// dropUnused erases what no effect or branch depends on.
func dropUnused(f *ir.Func) {
	all, needed := slices.Collect(f.AllInstrs()), map[ir.Value]bool{}
	pending := slices.DeleteFunc(slices.Clone(all), f.IsRemovable)
	for len(pending) > 0 {
		v := pending[0]
		if pending = pending[1:]; !needed[v] && f.IsInstr(v) {
			needed[v], pending = true, append(pending, f.Args(v)...)
		}
	}
	for _, v := range slices.Backward(all) {
		if !needed[v] {
			f.Erase(v)
		}
	}
}

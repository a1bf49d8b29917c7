// Package check tests claims by running the code that they are about.
//
// It watches the interpreter, counts the iterations of every loop, and evaluates each claim whenever the run passes
// the point that the claim speaks of. Claims hold only for executions without undefined behaviour, and that may come
// long after a claim has failed. So a failure counts only once its run is known to be defined to the end; a run that
// is undefined, or is cut short, says nothing either way.
package check

import (
	"context"
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/claim"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
)

// A Finding is what the runs showed about one claim.
type Finding struct {
	Set    *claim.Set
	Claim  *claim.Claim
	Tested bool        // some defined run reached it
	Seen   string      // what contradicted it, or ""
	Args   []apint.Int // the first input on which that happened

	reachedIn int    // the last run that reached it
	pending   string // what contradicted it in that run
}

// A Report sums up some runs.
type Report struct {
	Findings []*Finding // for each claim of each function that was called
	Runs     map[interp.Status]int
	Skip     *interp.Result // the first run that said nothing
}

// Refuted returns the findings that contradict their claims.
func (r *Report) Refuted() []*Finding {
	var refuted []*Finding
	for _, f := range r.Findings {
		if f.Seen != "" {
			refuted = append(refuted, f)
		}
	}
	return refuted
}

// Run calls entry on each input. It asks claimsOf once for each function that gets called, and nil means none.
func Run(ctx context.Context, entry *ir.Func, claimsOf func(*ir.Func) *claim.Set, inputs [][]apint.Int, opts interp.Options) *Report {
	c := &checker{claimsOf: claimsOf, subjects: map[*ir.Func]*subject{}}
	c.givesPointers = slices.ContainsFunc(entry.Params(), func(param ir.Value) bool { return !entry.Type(param).IsInt() && !entry.Type(param).IsFloat() })
	c.report.Runs = map[interp.Status]int{}
	opts.Watch = c.watch
	m := interp.New(ctx, entry.Module, opts)
	for _, args := range inputs {
		c.run++
		c.reached = c.reached[:0]
		c.conclude(m.Run(entry, args), args)
	}
	return &c.report
}

// One is Run for the claims of the entry alone.
func One(ctx context.Context, s *claim.Set, inputs [][]apint.Int, opts interp.Options) *Report {
	return Run(ctx, s.F, func(f *ir.Func) *claim.Set { return map[*ir.Func]*claim.Set{s.F: s}[f] }, inputs, opts)
}

type checker struct {
	claimsOf func(*ir.Func) *claim.Set
	subjects map[*ir.Func]*subject
	report   Report
	run      int
	reached  []*Finding // in this run

	givesPointers bool // the runs may make up objects that no caller in the program would pass
}

// A subject holds a function's findings by the events that test them.
type subject struct {
	*claim.Set
	before    [][]*Finding  // by instruction
	leaving   [][]*Finding  // by loop
	repeating [][]*Finding  // by loop
	entries   [][]expr.Expr // the entry leaves, by loop
	memo      memo
}

func (c *checker) watch(frame *interp.Frame) interp.Watcher {
	s, known := c.subjects[frame.Func]
	if !known {
		s = c.newSubject(c.claimsOf(frame.Func))
		c.subjects[frame.Func] = s
	}
	if s == nil || s.Called && c.givesPointers {
		return nil
	}
	w := &watcher{checker: c, subject: s, frame: frame, iteration: make([]int64, len(s.leaving))}
	if !w.isCalledAsAssumed() {
		return nil
	}
	return w
}

func (c *checker) newSubject(set *claim.Set) *subject {
	if set == nil {
		return nil
	}
	loops := set.G.NumLoops() + 1
	s := &subject{
		Set: set, before: make([][]*Finding, set.F.NumValues()),
		leaving: make([][]*Finding, loops), repeating: make([][]*Finding, loops),
		entries: entryLeaves(set.X, loops), memo: memo{entries: make([]memoEntry, set.X.Len())},
	}
	for i := range set.Claims {
		f := &Finding{Set: set, Claim: &set.Claims[i]}
		c.report.Findings = append(c.report.Findings, f)
		switch at, l := f.Claim.At, f.Claim.Loop; {
		case at != 0:
			s.before[at] = append(s.before[at], f)
		case f.Claim.Strict || f.Claim.Kind == claim.Descent:
			s.repeating[l] = append(s.repeating[l], f)
		default:
			s.leaving[l] = append(s.leaving[l], f)
		}
	}
	return s
}

// reach notes that the current run has got to a claim, and reports whether it is worth evaluating.
func (c *checker) reach(f *Finding) bool {
	if f.reachedIn != c.run {
		f.reachedIn, f.pending = c.run, ""
		c.reached = append(c.reached, f)
	}
	return f.pending == "" && f.Seen == ""
}

func (c *checker) conclude(result *interp.Result, args []apint.Int) {
	c.report.Runs[result.Status]++
	if !result.Status.Defined() {
		if c.report.Skip == nil {
			c.report.Skip = result
		}
		return
	}
	if s := c.subjects[result.Func]; s != nil && result.Repeats != 0 {
		for _, f := range s.leaving[s.G.LoopOf(result.Repeats)] {
			if unconditional(f.Claim) && c.reach(f) {
				f.pending = "it never ends"
			}
		}
	}
	for _, f := range c.reached {
		if f.Tested = true; f.pending != "" {
			f.Seen, f.Args = f.pending, args
		}
	}
}

// unconditional reports whether a claim denies that its loop can go on for ever.
func unconditional(c *claim.Claim) bool {
	return c.Kind == claim.Ends || c.Kind == claim.Maximum || c.Kind == claim.Count && len(c.Given) == 0
}

// A watcher follows one call.
type watcher struct {
	*checker
	*subject
	frame     *interp.Frame
	iteration []int64                    // by loop
	at        ir.Value                   // the instruction about to run, or the branch just taken
	measures  map[*claim.Claim]apint.Int // in the iteration before

	onEntry map[expr.Expr]number
	hasRun  map[ir.Value]bool // since its loop was entered, of the instructions that entry leaves stand for

	zeroAbsorbs bool        // see evalWithUntakenSteps
	frozen      []expr.Expr // likewise
}

func (w *watcher) Before(v ir.Value) {
	w.at = v
	w.test(w.before[v], w.testAtPoint)
	w.noteRun(v)
}

func (w *watcher) Edge(from, to ir.Block) {
	g, exit := w.G, flow.Edge{From: from, To: to}
	for l := g.LoopOf(from); l != flow.NoLoop && !g.InLoop(l, to); l = g.Parent(l) {
		w.test(w.leaving[l], func(c *claim.Claim) string { return w.testOnLeaving(c, exit) })
	}
	switch l := g.LoopOf(to); {
	case !g.IsHeader(to):
	case g.InLoop(l, from):
		w.iteration[l]++
		w.test(w.repeating[l], w.testOnRepeating)
	default:
		w.iteration[l] = 0
		w.enter(l)
	}
}

func (w *watcher) test(findings []*Finding, contradiction func(*claim.Claim) string) {
	w.memo.epoch++
	for _, f := range findings {
		if w.reach(f) {
			f.pending = observed(contradiction(f.Claim))
		}
	}
}

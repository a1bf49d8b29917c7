package equiv

import (
	"cmp"
	"fmt"
	"slices"

	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
)

// The work of testing is counted in instructions, so that a busy machine gives the same answers.
const (
	defaultSteps = 20_000 // in an ordinary run
	longRunSteps = 2_000_000
	longRuns     = 6
	thorough     = 64 // with fewer scenarios, long runs would take most of the time
	maxWaits     = 3  // for a replacement that runs far longer than the original
	persistence  = 4  // how many times more scenarios are tried while changed blocks are unreached
)

func (c *checker) steps() int { return cmp.Or(c.interpreter.Steps, defaultSteps) }

func (c *checker) longSteps() int { return max(c.steps(), longRunSteps) }

func (c *checker) done() bool { return c.report.Verdict != Unchecked || c.ctx.Err() != nil }

// test runs the given inputs, and then generated scenarios.
func (c *checker) test() {
	c.pair.SetSteps(cmp.Or(c.interpreter.Steps, interp.DefaultSteps))
	for _, args := range c.Inputs {
		if !c.done() {
			c.try(interp.Given(args))
		}
	}
	c.report.OnInputs = c.report.Comparison
	budget := c.Scenarios * c.steps() / 8
	for round := 0; round < persistence*c.Scenarios && budget > 0 && !c.done(); round++ {
		if round >= c.Scenarios && len(c.report.Unreached()) == 0 {
			break
		}
		budget -= c.explore(c.sampler.scenario(styleOf(round)), c.steps())
	}
}

// testLongRuns looks for what goes wrong only after many iterations, and lets a whole program run to its end.
func (c *checker) testLongRuns() {
	if c.Scenarios > 0 && c.report.Same == 0 && !c.done() {
		c.pair.SetSteps(max(c.longSteps(), 5*interp.DefaultSteps))
		c.try(c.sampler.scenario(ordinary))
	}
	budget := 2 * c.longSteps()
	for range longRuns {
		if c.Scenarios >= thorough && !c.done() && budget > 0 {
			budget -= c.explore(c.sampler.scenario(long), c.longSteps())
		}
	}
}

// explore completes a scenario's memory and tries it. It returns how many instructions the original ran.
func (c *checker) explore(s *interp.Scenario, steps int) int {
	c.pair.SetSteps(steps)
	run := c.pair.Original.Explore(c.before, s, c.sampler.choose)
	if run.Status.Defined() {
		c.try(s)
	} else {
		c.report.Add(interp.Trial{Skip: run}, s)
	}
	return run.Steps
}

func (c *checker) try(s *interp.Scenario) {
	trial := c.pair.Try(s)
	if outlasts(trial) && !c.Impatient && c.waits < maxWaits { // if it ends after all, its result can be compared
		c.waits++
		c.pair.Grace = longRunSteps
		trial = c.pair.Try(s)
		c.pair.Grace = 0
	}
	if !trial.Difference.IsZero() {
		if why := c.objection(s, trial); why != "" {
			trial = interp.Trial{Skip: &interp.Result{Status: interp.Unsupported, Why: why}}
		}
	}
	switch c.report.Add(trial, s); {
	case trial.Skip != nil:
	case trial.Difference.IsZero():
		reach := func(f *ir.Func, b ir.Block) { c.report.Reached[Block{f, b}] = true }
		c.pair.Original.Visited(reach)
		c.pair.Replacement.Visited(reach)
	default:
		c.refute(s, trial)
	}
}

// outlasts reports whether the only difference is that the replacement has not ended yet.
func outlasts(trial interp.Trial) bool {
	return !trial.Difference.IsZero() && trial.Difference.Where == "" && trial.After.Status == interp.Stopped
}

// objection says why a difference is no proof that the replacement is wrong, or returns "".
func (c *checker) objection(s *interp.Scenario, trial interp.Trial) string {
	if c.mayBreakAliasing(s) {
		return "a run that may break a promise about aliasing"
	}
	doubt := ""
	for _, name := range slices.Concat(trial.Before.Stubbed, trial.After.Stubbed) {
		old, updated := c.Before.Global(name), c.After.Global(name)
		if updated != nil && (old == nil || old.Defined != updated.Defined || old.FnAttrs().Set != updated.FnAttrs().Set) {
			doubt = fmt.Sprintf("the runs differ, but that may rest on what is known of @%s, which is declared otherwise after", name)
		}
	}
	if outlasts(trial) && !c.Impatient {
		doubt = fmt.Sprintf("on one input the original ends after %d instructions, and the replacement has not after %d", trial.Before.Steps, trial.After.Steps)
	}
	c.doubt = cmp.Or(c.doubt, doubt)
	return doubt
}

package equiv

import (
	"context"
	"slices"
	"time"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev"
	"scevscript/engine/internal/smt"
)

// depths are how many backedges each loop may take in a search.
var depths = [...]int{1, 3}

func (c *checker) subjects() (subjects [2]smt.Subject) {
	for side, f := range []*ir.Func{c.before, c.after} {
		outline, identities, resolved := c.outline()[side], map[string]int{}, map[string]string{}
		subjects[side] = smt.Subject{F: f, G: flow.Analyze(f), Resolve: func(text string) string {
			if _, known := resolved[text]; !known {
				resolved[text] = outline.Resolve(text, identities)
			}
			return resolved[text]
		}}
	}
	return subjects
}

// prove may take two thirds of the time that is left, since a search needs some if it fails.
func (c *checker) prove() error {
	ctx := c.ctx
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)*2/3)
		defer cancel()
	}
	subjects := c.subjects()
	var analyses [2]*scev.Analysis
	for side, s := range subjects {
		var err error
		if analyses[side], err = scev.Analyze(c.replays, s.F, s.G, scev.Options{}); err != nil {
			return err
		}
	}
	proof, err := smt.Refines(ctx, subjects, analyses, c.solver(ctx))
	if c.report.Why = proof.Why; proof.Proved {
		c.report.Verdict = Proved
	} else if ctx.Err() != nil {
		c.report.Why = "the time for a proof ran out"
	}
	if proof.Hint != nil && !c.done() {
		hinted := c.sampler.scenario(ordinary)
		for i, p := range c.before.Params() {
			if c.before.Type(p).IsInt() {
				hinted.Args[i] = proof.Hint.Args[i]
			}
		}
		c.explore(hinted, c.longSteps())
	}
	return err
}

func (c *checker) solver(ctx context.Context) smt.Solver {
	return func(script string) (string, error) {
		if ctx.Err() != nil {
			return "", nil //nolint:nilerr // running out of time is an answer
		}
		return c.Solve(ctx, script)
	}
}

// search lets the solver choose scenarios: one that shows a difference, and one for each changed block not yet reached.
func (c *checker) search() error {
	for _, depth := range depths {
		if c.done() {
			break
		}
		s := smt.NewSearch(c.subjects(), c.pair.Original, depth, c.solver(c.ctx))
		if s == nil {
			break
		}
		scenario, ruledOut, err := s.Difference()
		if err != nil {
			return err
		}
		if c.play(scenario); ruledOut {
			c.report.Bound = depth
		}
		for _, f := range []*ir.Func{c.after, c.before} {
			if err := c.reach(s, f); err != nil {
				return err
			}
		}
		if scenario == nil && !ruledOut {
			break
		}
	}
	return nil
}

// reach asks for a few blocks at a time, since one scenario often reaches many.
func (c *checker) reach(s *smt.Search, f *ir.Func) error {
	const batch = 3
	asked := map[Block]bool{}
	for !c.done() {
		var blocks []ir.Block
		for _, b := range slices.Backward(c.report.Unreached()) {
			if b.Func == f && !asked[b] && len(blocks) < batch {
				blocks, asked[b] = append(blocks, b.Block), true
			}
		}
		if len(blocks) == 0 {
			break
		}
		scenarios, err := s.Reach(f, blocks)
		if err != nil {
			return err
		}
		for _, scenario := range scenarios {
			c.play(scenario)
		}
	}
	return nil
}

// play tries a scenario of the solver's, less what it has put in variables that cannot change.
func (c *checker) play(s *interp.Scenario) {
	if s == nil || c.done() {
		return
	}
	s.Cells = slices.DeleteFunc(s.Cells, func(cell interp.Cell) bool {
		g := c.pair.Original.GlobalAt(cell.Address)
		return g != nil && c.fixed(g)
	})
	c.pair.SetSteps(c.longSteps())
	c.try(s)
}

package bindings

import (
	"context"
	"fmt"
	"time"

	"scevscript/bindings/internal/toolchain"
	"scevscript/engine"
)

const defaultEquivalenceSeconds = 30

func declareEquivalence(r *registry) {
	method(r, "equivalence(rewritten, functions = [], solve = True, timeout = 30, inputs = 128, seed = 0, shrink = False)",
		"Checks each function, or just some, against the one with its name in a rewritten module, on all cores and with "+
			"`timeout` seconds for each. Returns a list of `equivalence`. Without `solve` it only tests, which needs no z3.", checkEquivalence)
	method(r, "changed_blocks(rewritten)",
		"The blocks of this module and of a rewritten copy that have no like in the other. Names do not count.",
		func(c *call, m *engine.Module) (any, error) {
			var rewritten *engine.Module
			if err := c.unpack(&rewritten); err != nil {
				return nil, err
			}
			return m.ChangedBlocks(rewritten)
		})
	method(r, "changed_variables(rewritten)", "The names of the exported variables and aliases that a rewritten module defines otherwise.",
		func(c *call, m *engine.Module) (any, error) {
			var rewritten *engine.Module
			if err := c.unpack(&rewritten); err != nil {
				return nil, err
			}
			return m.ChangedVariables(rewritten), nil
		})

	type e = engine.Equivalence
	record[e](r, "equivalence", "Whether a rewritten function may replace its original.")
	field(r, "function", "Its name.", func(x e) string { return x.Function })
	field(r, "verdict", "One of `proved`, `tested`, `refuted`, `unchecked` and `unchanged`.", func(x e) string { return x.Verdict })
	field(r, "why", "What is missing for a better verdict, or None.", func(x e) any { return orNone(x.Why) })
	field(r, "internal", "Whether the function, or a variable that its refutation sets or shows, is known only to its own module.",
		func(x e) bool { return x.Internal })
	field(r, "runs", "In how many runs the original is defined and the replacement agrees.", func(x e) int { return x.Runs })
	field(r, "changed", "How many blocks of either function have no like in the other.", func(x e) int { return x.Changed })
	field(r, "reached", "How many of those the runs reached.", func(x e) int { return x.Reached })
	field(r, "bound", "z3 found no difference within so many backedges of each loop; 0 if that is not known.", func(x e) int { return x.Bound })
	field(r, "difference", "The first thing that the replacement did and the original may not, or None.", func(x e) any { return orNone(x.Difference) })
	field(r, "arguments", "Those of the refuting run, such as `%p = buffer+48`.", func(x e) []string { return x.Arguments })
	field(r, "memory", "What that run finds in memory, such as `i32 at @g = -1`.", func(x e) []string { return x.Memory })
	field(r, "calls", "What functions without a body do in that run.", func(x e) []string { return x.Calls })
	field(r, "small_before", "With `shrink`, the text of a small module that shows the difference, or None.", func(x e) any { return orNone(x.SmallBefore) })
	field(r, "small_after", "Its rewritten form, or None.", func(x e) any { return orNone(x.SmallAfter) })
}

func checkEquivalence(c *call, m *engine.Module) (any, error) {
	var rewritten *engine.Module
	var opts engine.EquivalenceOptions
	solve, seconds, seed := true, defaultEquivalenceSeconds, 0
	if err := c.unpack(&rewritten, &opts.Functions, &solve, &seconds, &opts.Scenarios, &seed, &opts.Shrink); err != nil {
		return nil, err
	}
	if err := checkSolverSeconds(seconds); err != nil {
		return nil, err
	}
	if solve {
		if _, err := c.findTool("z3"); err != nil {
			return nil, err
		}
		opts.Solve = func(ctx context.Context, script string) (string, error) {
			deadline, _ := ctx.Deadline()
			return c.runSolver(script, 1+int(time.Until(deadline).Seconds()))
		}
	}
	opts.Timeout, opts.Seed = time.Duration(seconds)*time.Second, uint64(seed)
	opts.Progress = func(f string, done, total int) { c.showProgress("checking @"+f, done, total) }
	return m.Equivalence(rewritten, opts)
}

func checkSolverSeconds(seconds int) error {
	if seconds < 1 || seconds > maxSolverSeconds {
		return fmt.Errorf("timeout must be from 1 to %d seconds, not %d", maxSolverSeconds, seconds)
	}
	return nil
}

// runSolver is safe to call from several goroutines.
func (h *Host) runSolver(script string, seconds int) (string, error) {
	args := []string{"-in", fmt.Sprint("-T:", max(seconds, 1)), fmt.Sprint("-memory:", solverMegabytes)}
	result, err := h.runCommand(toolchain.Command{Tool: "z3", Args: args, Stdin: []byte(script)})
	if err == nil && len(result.Stdout) == 0 && result.Status != solverOutOfMemory { // with any output, the status only repeats it
		err = result.Failure()
	}
	return string(result.Stdout), err
}

const (
	solverMegabytes   = 2048
	solverOutOfMemory = 101 // z3's exit status
)

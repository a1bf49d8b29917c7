package engine

import (
	"errors"
	"fmt"
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/lsr"
	"scevscript/engine/internal/pass"
)

// ReduceOptions configures [LoopReduce]. The zero value is the default.
type ReduceOptions struct {
	// Target replaces the target of the run.
	Target *Target
	// Weights replaces [DefaultReduceWeights].
	Weights *ReduceWeights
	// Trips is the number of iterations expected of a loop whose count is unknown. A higher one buys more setup.
	Trips float64
	// Hoist places the code that runs before a loop.
	Hoist Policy

	// Candidates sees a loop's uses and candidates. It returns the indices of those to veto, and affine recurrences of
	// the loop to add. A vetoed variable that already exists may stay as it is.
	Candidates func(*Reduction) (veto []int, add []Expr, err error)
	// Choose returns the index of the solution to apply. Every one of them is correct.
	Choose func(*Reduction) (int, error)
	// Solutions is how many of the cheapest solutions Choose sees, besides the untouched loop. The default is 4.
	Solutions int
}

// ReduceWeights multiplies the parts of a [ReductionCost]. Each lies between 0 and 1000.
type ReduceWeights struct {
	Instructions, Multiplies, Indexed, Spills, Registers, Variables, Setup float64
	// Fused is the exception: a discount, from -1000 to 0, that never takes off more than Instructions.
	Fused float64
}

// The bounds of the options keep the solver's sums from overflowing, and its memory small.
const (
	maxReduceWeight    = 1000
	maxReduceSolutions = 1000
)

// DefaultReduceWeights counts instructions, and among equals prefers fewer registers and plainer addresses.
func DefaultReduceWeights() ReduceWeights { return ReduceWeights(lsr.DefaultWeights()) }

func (o *ReduceOptions) validate() error {
	if w := o.Weights; w != nil {
		for _, weight := range []float64{w.Instructions, w.Multiplies, w.Indexed, w.Spills, w.Registers, w.Variables, w.Setup} {
			if !(0 <= weight && weight <= maxReduceWeight) {
				return fmt.Errorf("a weight must lie between 0 and %d, not be %v", maxReduceWeight, weight)
			}
		}
		if !(-maxReduceWeight <= w.Fused && w.Fused <= 0) {
			return fmt.Errorf("the weight of fused instructions must lie between -%d and 0, not be %v", maxReduceWeight, w.Fused)
		}
	}
	switch {
	case o.Trips != 0 && !(o.Trips >= 1):
		return fmt.Errorf("trips must be at least 1, not %v", o.Trips)
	case o.Solutions < 0 || o.Solutions > maxReduceSolutions:
		return fmt.Errorf("solutions must lie between 1 and %d, not be %d", maxReduceSolutions, o.Solutions)
	case o.Target != nil:
		return o.Target.Validate()
	}
	return nil
}

// LoopReduce returns the pass loop-reduce, which chooses each loop's induction variables for the target and rewrites
// addresses and exit tests in terms of them. Hooks may ask questions, but not edit.
func LoopReduce(options ReduceOptions) (Pass, error) {
	if err := options.validate(); err != nil {
		return Pass{}, err
	}
	return newPassFor(func(fn *function) pass.Pass {
		internal := lsr.Options{
			Target: options.Target, Weights: (*lsr.Weights)(options.Weights), Trips: options.Trips,
			Policy: fn.hoistPolicy(options.Hoist), Solutions: options.Solutions,
		}
		if options.Candidates != nil {
			internal.Candidates = func(p *lsr.Plan) ([]int, []expr.Expr, error) { return fn.editCandidates(p, options.Candidates) }
		}
		if options.Choose != nil {
			internal.Choose = func(p *lsr.Plan) (int, error) { return fn.chooseSolution(p, options.Choose) }
		}
		return lsr.Pass(internal)
	}), nil
}

func (fn *function) editCandidates(p *lsr.Plan, hook func(*Reduction) ([]int, []Expr, error)) (veto []int, ids []expr.Expr, err error) {
	s := &snapshot{Analysis: p.Analysis, fn: fn}
	var add []Expr
	if err := fn.module.readOnly(func() (err error) {
		veto, add, err = hook(s.reduction(p))
		return err
	}); err != nil {
		return nil, nil, err
	}
	for _, i := range veto {
		if i < 0 || i >= len(p.Candidates) {
			return nil, nil, fmt.Errorf("cannot veto candidate %d: there are %d", i, len(p.Candidates))
		}
	}
	ids = make([]expr.Expr, len(add))
	for i, e := range add {
		if ids[i], err = s.intern(e); err != nil {
			return nil, nil, err
		}
	}
	return veto, ids, nil
}

func (fn *function) chooseSolution(p *lsr.Plan, hook func(*Reduction) (int, error)) (chosen int, err error) {
	err = fn.module.readOnly(func() (err error) {
		chosen, err = hook((&snapshot{Analysis: p.Analysis, fn: fn}).reduction(p))
		return err
	})
	if err == nil && (chosen < 0 || chosen >= len(p.Solutions)) {
		err = fmt.Errorf("cannot choose solution %d: there are %d", chosen, len(p.Solutions))
	}
	return chosen, err
}

// Reductions says what [LoopReduce] would do to each of f's loops, in the order of [Function.Loops]. It runs the pass
// and rolls it back, so an outer loop is seen as the pass sees it, after its inner loops. Values that the pass made
// are gone afterwards; the Text fields still describe them.
func (f Function) Reductions(options ReduceOptions) (_ []*Reduction, err error) {
	loops, err := f.Loops()
	if err != nil || len(loops) == 0 {
		return nil, err
	}
	solved, choose := map[Loop]*Reduction{}, options.Choose
	options.Choose = func(r *Reduction) (chosen int, err error) {
		if choose != nil {
			chosen, err = choose(r)
		}
		solved[r.Loop], r.Chosen = r, chosen
		return chosen, err
	}
	reduce, err := LoopReduce(options)
	if err != nil {
		return nil, err
	}
	before, err := f.Checkpoint()
	if err != nil {
		return nil, err
	}
	remarks, err := f.Run(RunOptions{}, reduce)
	if err = errors.Join(err, f.Module().Rollback(before)); err != nil {
		return nil, err
	}
	byLoop := map[string]Remark{} // a remark on the whole function stands for the loops that have none
	for _, remark := range slices.Backward(remarks) {
		byLoop[remark.Loop] = remark
	}
	return mapped(loops, func(l Loop) *Reduction {
		r := solved[l]
		if r == nil {
			r = &Reduction{Loop: l, Chosen: -1}
		}
		remark, ok := byLoop[l.Header().Name()]
		if !ok {
			remark = byLoop[""]
		}
		r.Why, r.message = remark.Code, remark.Message
		return r
	}), nil
}

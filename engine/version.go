package engine

import (
	"cmp"
	"fmt"
	"slices"

	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/loopform"
)

// Versions are the two copies of a loop that [Loop.Version] leaves.
type Versions struct {
	Check    Value // the i1 that chooses between them
	Guarded  Loop  // runs when the conditions hold, and is analysed knowing that
	Fallback Loop  // the original, which runs otherwise
}

// Version copies l, and makes the function run the copy when all the i1 conditions hold on entering the loop. Given
// the conditions of l's conditional count, that count becomes the copy's exact one; the stores that they keep from its
// bound get alias scopes in the copy.
func (l Loop) Version(conditions []Expr, options ExpandOptions) (versions Versions, err error) {
	if err := l.Err(); err != nil {
		return Versions{}, err
	}
	fn := l.fn
	err = fn.edit(func(f *ir.Func) error {
		s, id, err := l.prepareToCopy()
		if err != nil {
			return err
		}
		ids, r, err := s.request(conditions, options)
		if err != nil {
			return err
		}
		if r.Expr, err = s.conjunction(ids); err != nil {
			return err
		}
		var apart [][2]ir.Value
		if count := s.ReliableCount(id); !slices.ContainsFunc(count.Conditions, func(c expr.Expr) bool { return !slices.Contains(ids, c) }) {
			apart = slices.Clone(count.Apart)
		}
		preheader, x := s.G.Preheader(id), expand.New(s.Analysis, fn.expandOptions())
		x.Target = cmp.Or(options.Target, x.Target)
		plan, copied := x.Version(id, r)
		if err := s.guardError(l, plan); err != nil {
			return err
		}
		for i, pair := range apart {
			apart[i] = [2]ir.Value{copied.Value(pair[0]), copied.Value(pair[1])}
		}
		loopform.PromiseApart(f, f.AtEnd(f.Targets(f.Last(preheader))[0]), apart)
		versions = Versions{fn.value(plan.Commit()), Loop{fn, copied.Blocks[l.header]}, l}
		return nil
	})
	return versions, err
}

// prepareToCopy gives l a preheader, and analyses the result.
func (l Loop) prepareToCopy() (*snapshot, flow.Loop, error) {
	fn := l.fn
	g, err := fn.graph()
	if err != nil {
		return nil, flow.NoLoop, err
	}
	id := g.LoopOf(l.header)
	if v := loopform.Obstacle(fn.ir, g.Blocks(id)...); v != 0 {
		return nil, flow.NoLoop, fmt.Errorf("%s cannot be copied, because of `%s`: %s", l, fn.value(v).Text(), loopform.WhyNotCopy(fn.ir, v))
	}
	if g.Preheader(id) == 0 && loopform.InsertPreheader(fn.ir, g, id) == 0 {
		return nil, flow.NoLoop, fmt.Errorf("%s cannot be given a preheader", l)
	}
	s, err := fn.analysis()
	if err != nil {
		return nil, flow.NoLoop, err
	}
	return s, s.G.LoopOf(l.header), nil
}

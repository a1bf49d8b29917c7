package engine

import (
	"errors"
	"fmt"

	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// And returns the i1 that holds when both do. other is ignored where e is false, so it may be poison there.
func (e Expr) And(other Expr) (Expr, error) {
	return askExprs([]Expr{e, other}, func(s *snapshot, ids []expr.Expr) (Expr, error) {
		both, err := s.conjunction(ids)
		return s.expr(both), err
	})
}

// Or returns the i1 that holds when either does. other is ignored where e is true.
func (e Expr) Or(other Expr) (Expr, error) {
	return askExprs([]Expr{e, other}, func(s *snapshot, ids []expr.Expr) (Expr, error) {
		if _, err := s.conjunction(ids); err != nil {
			return Expr{}, err
		}
		return s.expr(s.X.Not(expand.All(s.X, mapped(ids, s.X.Not)))), nil
	})
}

// Not returns the opposite of an i1.
func (e Expr) Not() (Expr, error) {
	return askExpr(e, func(s *snapshot, id expr.Expr) (Expr, error) {
		if _, err := s.conjunction([]expr.Expr{id}); err != nil {
			return Expr{}, err
		}
		return s.expr(s.X.Not(id)), nil
	})
}

// Ends are the bounds of a footprint as expressions, which can be expanded before its loop.
type Ends struct {
	Low, High Expr // pointers: to the first byte, and just past the last
	Valid     Expr // the i1 under which they hold: that a conditional count does, and that their distance does not wrap
}

// Ends returns p's bounds as expressions. They go by strict counts, and may be known where p's formulas are not. The
// result is nil unless p is a loop's and the address moves by a fixed step in each loop.
func (p Footprint) Ends() (*Ends, error) {
	return askValue(p.access, func(s *snapshot) (*Ends, error) {
		span, ok, err := p.span(s)
		if !ok {
			return nil, err
		}
		return &Ends{s.expr(span.Start), s.expr(s.X.Add(span.Start, span.Size)), s.expr(expand.All(s.X, span.Given))}, nil
	})
}

func (p Footprint) span(s *snapshot) (_ expand.Span, ok bool, err error) {
	scope, err := s.scope(p.within, p.access)
	if err != nil || scope == flow.NoLoop {
		return expand.Span{}, false, err
	}
	span, ok := expand.SpanOf(s.Analysis, p.access.id, scope)
	return span, ok, nil
}

// Disjoint returns an i1 that, on entering their loop, is true only if two footprints share no byte. It is a
// condition for [PlanCheck], [Loop.Guard] and [Loop.Version], or the zero Expr if either has no [Footprint.Ends].
func Disjoint(p, q Footprint) (Expr, error) {
	return askValue(p.access, func(s *snapshot) (Expr, error) {
		if p.within != q.within {
			return Expr{}, errors.New("the footprints must be those of one loop")
		}
		first, firstOK, err := p.span(s)
		if !firstOK {
			return Expr{}, err
		}
		second, secondOK, err := q.span(s)
		if !secondOK {
			return Expr{}, err
		}
		return s.expr(expand.Disjoint(s.F, s.X, first, second)), nil
	})
}

// Guard computes, at the end of l's preheader, an i1 that is true when all the conditions are. Unlike [PlanCheck], it
// freezes their inputs for the loop too, so a copy of l that runs under it sees the very values that were tested.
// Plans made before stay good.
func (l Loop) Guard(conditions []Expr, options ExpandOptions) (check Value, err error) {
	if err := l.Err(); err != nil {
		return Value{}, err
	} else if l.Preheader().IsZero() {
		return Value{}, fmt.Errorf("%s has no preheader", l)
	}
	fn := l.fn
	series, err := fn.seriesFor(conditions, l.Preheader().Terminator().id)
	if err != nil {
		return Value{}, err
	}
	if err = fn.edit(func(*ir.Func) error {
		s := series.s
		if !series.complete { // it will be asked after the first freeze
			s.Complete()
			series.complete, series.expander = true, series.expander.Successor(s.Analysis)
		}
		ids, r, err := s.request(conditions, options)
		if err == nil {
			r.Expr, err = s.conjunction(ids)
		}
		if err != nil {
			return err
		}
		plan := series.expander.Guard(s.G.LoopOf(l.header), r)
		check = fn.value(plan.Commit())
		return s.guardError(l, plan)
	}); err != nil {
		return Value{}, err
	}
	series.last = fn.now()
	return check, nil
}

func (s *snapshot) guardError(l Loop, plan *expand.Plan) error {
	if plan.Err == nil && plan.Why != "" {
		return fmt.Errorf("the conditions cannot be tested before %s: %s", l, s.refusal(plan))
	}
	return plan.Err
}

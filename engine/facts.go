package engine

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	"scevscript/engine/internal/analyses"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev"
)

// A Range bounds an expression, inclusively, in both of its readings.
type Range struct {
	UMin, UMax, SMin, SMax *big.Int
}

// Range returns the bounds that hold wherever e is defined, which for a recurrence is in every
// iteration that runs. If at is not zero, it adds what is known just before that instruction.
func (e Expr) Range(at Value) (Range, error) {
	return askExpr(e, func(s *snapshot, id expr.Expr) (Range, error) {
		point, err := s.point(at)
		if err != nil {
			return Range{}, err
		}
		r := s.RangeAt(id, point)
		return Range{r.U.Lo.Big(), r.U.Hi.Big(), r.S.Lo.Big(), r.S.Hi.Big()}, nil
	})
}

// NoWrap returns those of "nuw", "nsw" and "nw" that hold of e, on the terms of [Expr.Range].
func (e Expr) NoWrap(at Value) ([]string, error) {
	return askExpr(e, func(s *snapshot, id expr.Expr) ([]string, error) {
		point, err := s.point(at)
		if err != nil {
			return nil, err
		}
		return s.NoWrapAt(id, point).Names(), nil
	})
}

// point returns the instruction at which a question is asked, or none.
func (s *snapshot) point(at Value) (ir.Value, error) {
	if at.IsZero() {
		return 0, nil
	}
	return s.fn.ownInstruction(at)
}

// IsInvariant reports whether e depends on nothing that is computed inside l.
func (e Expr) IsInvariant(l Loop) (bool, error) {
	if e.is(expr.Constant) {
		return true, l.Err()
	}
	return askExpr(e, func(s *snapshot, id expr.Expr) (bool, error) {
		loop, err := s.loopOf(l)
		return err == nil && s.X.Invariant(id, loop), err
	})
}

// A Verdict is the outcome of an attempt at a proof.
type Verdict int

// The verdicts.
const (
	Undecided Verdict = iota
	Proved
	Disproved
)

// String returns the verdict's name in lower case.
func (v Verdict) String() string {
	switch v {
	case Proved:
		return "proved"
	case Disproved:
		return "disproved"
	}
	return "undecided"
}

// Prove tries to decide "a predicate b", for a predicate of icmp such as "slt". If at is not zero,
// it uses what is known just before that instruction.
func Prove(predicate string, a, b Expr, at Value) (Verdict, error) {
	return askExprs([]Expr{a, b}, func(s *snapshot, ids []expr.Expr) (Verdict, error) {
		pred, err := s.comparison(predicate, ids[0], ids[1])
		if err != nil {
			return Undecided, err
		}
		point, err := s.point(at)
		if err != nil {
			return Undecided, err
		}
		switch s.Prove(pred, ids[0], ids[1], point) {
		case scev.True:
			return Proved, nil
		case scev.False:
			return Disproved, nil
		}
		return Undecided, nil
	})
}

// comparison checks that a and b can be compared, and parses the predicate.
func (s *snapshot) comparison(predicate string, a, b expr.Expr) (ir.Predicate, error) {
	pred, err := parsePredicate(predicate)
	if err != nil {
		return 0, err
	}
	x, types := s.X, s.F.Module.Types
	if x.Type(a) != x.Type(b) && (!x.IsPointer(a) || !x.IsPointer(b) || types.AddrSpace(x.Type(a)) != types.AddrSpace(x.Type(b))) {
		return 0, fmt.Errorf("cannot compare %s with %s", s.expr(a).Type(), s.expr(b).Type())
	}
	return pred, nil
}

// Assuming returns a view of f in which the conditions are taken to hold on entry. They must be of
// type i1 and speak only of parameters and globals. The view's loops, values and expressions give
// answers that rest on the conditions, so nothing can be edited through them; f itself is unaffected.
func (f Function) Assuming(conditions ...Expr) (_ Function, err error) {
	defer guard(&err)
	s, err := f.fn.analysis()
	if err != nil {
		return Function{}, err
	}
	view := &function{module: f.fn.module, ir: f.fn.ir, loaded: true, analyses: analyses.New(f.fn.ir), assumptions: f.Assumptions()}
	for _, condition := range conditions {
		id, err := s.intern(condition)
		if err == nil {
			err = s.checkAssumption(id)
		}
		if err != nil {
			return Function{}, fmt.Errorf("cannot assume %s: %w", condition, err)
		}
		view.assumptions = append(view.assumptions, s.expr(id))
	}
	if len(conditions) == 0 {
		return f, nil
	}
	return Function{view}, nil
}

func (s *snapshot) checkAssumption(id expr.Expr) error {
	computed := func(part expr.Expr) bool {
		kind := s.X.Kind(part)
		return kind == expr.AddRec || kind.IsEntry() || kind == expr.Unknown && s.F.IsInstr(s.X.Value(part))
	}
	switch {
	case s.X.Type(id) != ir.I1:
		return errors.New("it is not a condition")
	case s.X.Any(id, computed):
		return errors.New("it must speak only of parameters and globals")
	case s.Holds(id, 0) == scev.False:
		return errors.New("it is never true")
	}
	return nil
}

// Assumptions returns the conditions on which the answers about f rest; see [Function.Assuming].
func (f Function) Assumptions() []Expr {
	if f.IsZero() {
		return nil
	}
	return slices.Clone(f.fn.assumptions)
}

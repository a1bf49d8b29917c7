package engine

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// Number returns the constant expression of the given width that n wraps to.
func (f Function) Number(n *big.Int, bits int) (_ Expr, err error) {
	defer guard(&err)
	if err := checkWidth(bits); err != nil {
		return Expr{}, err
	}
	if n == nil {
		return Expr{}, errZero("number")
	}
	if _, err := f.fn.body(); err != nil {
		return Expr{}, err
	}
	s := f.fn.analysed // any analysis will do for a constant
	if s == nil {
		if s, err = f.fn.analysis(); err != nil {
			return Expr{}, err
		}
	}
	return s.expr(s.X.Const(apint.FromBig(n), bits)), nil
}

// combine builds an expression from two of one width, of which the given number may be pointers.
func combine(a, b Expr, pointers int, build func(s *snapshot, a, b expr.Expr) expr.Expr) (Expr, error) {
	return askExprs([]Expr{a, b}, func(s *snapshot, ids []expr.Expr) (Expr, error) {
		if err := s.checkOperands(ids, pointers); err != nil {
			return Expr{}, err
		}
		return s.expr(build(s, ids[0], ids[1])), nil
	})
}

func (s *snapshot) checkOperands(ids []expr.Expr, pointers int) error {
	for _, id := range ids {
		if s.X.IsPointer(id) {
			if pointers--; pointers < 0 {
				return fmt.Errorf("%s is a pointer, where an integer is needed; convert it with ptrtoint", s.expr(id))
			}
		}
		if s.X.Bits(id) != s.X.Bits(ids[0]) {
			return fmt.Errorf("the operands have %d and %d bits; extend or truncate one", s.X.Bits(ids[0]), s.X.Bits(id))
		}
	}
	return nil
}

// Add returns e + other, wrapping. One of them may be a pointer.
func (e Expr) Add(other Expr) (Expr, error) {
	return combine(e, other, 1, func(s *snapshot, a, b expr.Expr) expr.Expr { return s.X.Add(a, b) })
}

// Sub returns e - other, wrapping. A pointer can be subtracted only from one with the same base.
func (e Expr) Sub(other Expr) (Expr, error) {
	difference, err := combine(e, other, 2, func(s *snapshot, a, b expr.Expr) expr.Expr { return s.X.Sub(a, b) })
	if err == nil && difference.IsZero() {
		err = fmt.Errorf("%s is a pointer, and %s does not share its base", other, e)
	}
	return difference, err
}

// Mul returns e * other, wrapping.
func (e Expr) Mul(other Expr) (Expr, error) {
	return combine(e, other, 0, func(s *snapshot, a, b expr.Expr) expr.Expr { return s.X.Mul(a, b) })
}

// UDiv returns e / other, unsigned and rounded down.
func (e Expr) UDiv(other Expr) (Expr, error) {
	return combine(e, other, 0, func(s *snapshot, a, b expr.Expr) expr.Expr { return s.Simplify(s.X.UDiv(a, b), 0) })
}

// URem returns the remainder of [Expr.UDiv].
func (e Expr) URem(other Expr) (Expr, error) {
	return combine(e, other, 0, func(s *snapshot, a, b expr.Expr) expr.Expr { return s.Simplify(s.X.URem(a, b), 0) })
}

// UMin returns the unsigned minimum of e and other.
func (e Expr) UMin(other Expr) (Expr, error) { return e.extreme(expr.UMin, other) }

// UMax returns the unsigned maximum of e and other.
func (e Expr) UMax(other Expr) (Expr, error) { return e.extreme(expr.UMax, other) }

// SMin returns the signed minimum of e and other.
func (e Expr) SMin(other Expr) (Expr, error) { return e.extreme(expr.SMin, other) }

// SMax returns the signed maximum of e and other.
func (e Expr) SMax(other Expr) (Expr, error) { return e.extreme(expr.SMax, other) }

func (e Expr) extreme(kind expr.Kind, other Expr) (Expr, error) {
	return combine(e, other, 0, func(s *snapshot, a, b expr.Expr) expr.Expr { return s.Simplify(s.X.MinMax(kind, a, b), 0) })
}

// Compare returns the i1 for "e predicate other", with a predicate of icmp such as "slt".
func (e Expr) Compare(predicate string, other Expr) (Expr, error) {
	return askExprs([]Expr{e, other}, func(s *snapshot, ids []expr.Expr) (Expr, error) {
		pred, err := s.comparison(predicate, ids[0], ids[1])
		if err != nil {
			return Expr{}, err
		}
		return s.expr(s.X.ICmp(pred, ids[0], ids[1])), nil
	})
}

// Select returns the integer yes where the i1 e holds, and no elsewhere.
func (e Expr) Select(yes, no Expr) (Expr, error) {
	return askExprs([]Expr{e, yes, no}, func(s *snapshot, ids []expr.Expr) (Expr, error) {
		if s.X.Type(ids[0]) != ir.I1 {
			return Expr{}, fmt.Errorf("the condition has type %s, not i1", e.Type())
		}
		if err := s.checkOperands(ids[1:], 0); err != nil {
			return Expr{}, err
		}
		return s.expr(s.X.Select(ids[0], ids[1], ids[2])), nil
	})
}

// ZExt widens e with zeros, inside a recurrence or a sum where that is known not to wrap.
func (e Expr) ZExt(bits int) (Expr, error) { return e.resize(bits, true, false) }

// SExt widens e with its sign, inside a recurrence or a sum where that is known not to wrap.
func (e Expr) SExt(bits int) (Expr, error) { return e.resize(bits, true, true) }

// Trunc returns the low bits of e.
func (e Expr) Trunc(bits int) (Expr, error) { return e.resize(bits, false, false) }

func (e Expr) resize(bits int, widen, signed bool) (Expr, error) {
	return askExpr(e, func(s *snapshot, id expr.Expr) (Expr, error) {
		if err := errors.Join(checkWidth(bits), s.checkOperands([]expr.Expr{id}, 0)); err != nil {
			return Expr{}, err
		}
		switch from := s.X.Bits(id); {
		case from == bits:
			return s.expr(id), nil
		case widen && from < bits:
			return s.expr(s.Extend(id, bits, signed, 0)), nil
		case widen:
			return Expr{}, fmt.Errorf("cannot extend %s to %d bits; truncate it", e.Type(), bits)
		case from < bits:
			return Expr{}, fmt.Errorf("cannot truncate %s to %d bits; extend it", e.Type(), bits)
		}
		return s.expr(s.X.Trunc(id, bits)), nil
	})
}

// PtrToInt returns a pointer's address, and an integer unchanged.
func (e Expr) PtrToInt() (Expr, error) {
	return askExpr(e, func(s *snapshot, id expr.Expr) (Expr, error) {
		if address := s.X.PtrToInt(id); address != expr.None {
			return s.expr(address), nil
		}
		return Expr{}, fmt.Errorf("a %s has no fixed integer address", e.Type())
	})
}

// Recurrence returns {operands[0],+,operands[1],+,...} in l. The operands must be defined before
// l, and only the first may be a pointer.
func (l Loop) Recurrence(operands ...Expr) (Expr, error) {
	if len(operands) < 2 {
		return Expr{}, errors.New("a recurrence needs a start and at least one step")
	}
	one, err := l.Function().Number(big.NewInt(1), 1) // so that constant operands are taken into l's function
	if err != nil {
		return Expr{}, err
	}
	return askExprs(append([]Expr{one}, operands...), func(s *snapshot, ids []expr.Expr) (Expr, error) {
		loop, err := s.loopOf(l)
		if err != nil {
			return Expr{}, err
		}
		if err := errors.Join(s.checkOperands(ids[1:], 1), s.checkOperands(ids[2:], 0)); err != nil {
			return Expr{}, err
		}
		if rec := s.X.AddRec(loop, ids[1:]...); rec != expr.None {
			return s.expr(rec), nil
		}
		return Expr{}, fmt.Errorf("the operands of a recurrence must be defined before its loop, %s", l)
	})
}

// AtIteration returns e's value in iteration k of l, where k is an unsigned integer of any width,
// counted from 0. A zero l means the innermost loop with a recurrence in e. The result is the zero
// Expr if e also varies in l in some way that is not a recurrence.
func (e Expr) AtIteration(l Loop, k Expr) (Expr, error) {
	return askExprs([]Expr{e, k}, func(s *snapshot, ids []expr.Expr) (_ Expr, err error) {
		loop := s.X.Innermost(ids[0])
		if err = s.checkOperands(ids[1:], 0); err == nil && !l.IsZero() {
			loop, err = s.loopOf(l)
		}
		varies := func(part expr.Expr) bool {
			in := s.G.LoopOfValue(s.expr(part).Value().id)
			return in != flow.NoLoop && s.G.Contains(loop, in)
		}
		switch {
		case err != nil, s.X.Any(ids[0], varies):
			return Expr{}, err
		case loop == flow.NoLoop:
			return s.expr(ids[0]), nil
		}
		return s.expr(s.X.AtIteration(ids[0], loop, ids[1])), nil
	})
}

// Substitute replaces, all at once, each value in e by an expression of the same type. A value that
// has a closed form is found by that form. Values that e does not mention are ignored.
func (e Expr) Substitute(replacements map[Value]Expr) (Expr, error) {
	return askExpr(e, func(s *snapshot, id expr.Expr) (Expr, error) {
		table, err := s.substitutions(replacements)
		if err != nil {
			return Expr{}, err
		}
		id = s.X.Rewrite(id, func(part expr.Expr) (replacement expr.Expr, ok bool) {
			replacement, ok = table[part]
			return replacement, ok
		})
		if id == expr.None {
			return Expr{}, errors.New("a replacement is not defined before the loop whose recurrence needs it")
		}
		return s.expr(s.Simplify(id, 0)), nil
	})
}

func (s *snapshot) substitutions(replacements map[Value]Expr) (map[expr.Expr]expr.Expr, error) {
	var values []Value
	for v := range replacements {
		if v.live() && v.fn.ir == s.F && s.Of(v.id) != expr.None {
			values = append(values, v)
		}
	}
	// Of two values with one form, the later in the program wins.
	slices.SortFunc(values, func(a, b Value) int { return s.G.Position(a.id) - s.G.Position(b.id) })
	table := map[expr.Expr]expr.Expr{}
	for _, v := range values {
		id, err := s.intern(replacements[v])
		if err != nil {
			return nil, err
		}
		if _, err := s.comparison("eq", s.Of(v.id), id); err != nil {
			return nil, fmt.Errorf("%s has type %s, but its replacement has type %s", v, v.Type(), s.expr(id).Type())
		}
		if s.X.Kind(s.Of(v.id)) != expr.Constant {
			table[s.Of(v.id)] = id
		}
	}
	return table, nil
}

// Simplify folds what the analysis can decide of e, on the terms of [Expr.Range].
func (e Expr) Simplify(at Value) (Expr, error) {
	return askExpr(e, func(s *snapshot, id expr.Expr) (Expr, error) {
		point, err := s.point(at)
		if err != nil {
			return Expr{}, err
		}
		return s.expr(s.Simplify(id, point)), nil
	})
}

package engine

import (
	"cmp"
	"fmt"
	"math/big"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// An Expr is a closed form for an integer or a pointer in one function. It outlasts edits for as
// long as the values and loops in it do. Compare expressions with [Expr.Equal]: == tells apart those
// from before and after an edit.
type Expr struct {
	s  *snapshot
	id expr.Expr
}

// IsZero reports whether e is no expression. For the number zero, see [Expr.Signed].
func (e Expr) IsZero() bool { return e.s == nil }

// Err returns nil if every value and loop in e still exists.
func (e Expr) Err() (err error) {
	if e.IsZero() {
		return errZero("expression")
	}
	if e.s.of == e.s.fn.now() && !e.s.fn.replaced() {
		return nil
	}
	defer guard(&err)
	e.s.X.Any(e.id, func(id expr.Expr) bool {
		switch part := e.s.expr(id); e.s.X.Kind(id) {
		case expr.Unknown:
			err = part.Value().Err()
		case expr.AddRec:
			err = part.Loop().Err()
		case expr.Load, expr.StrLen:
			err = cmp.Or(part.Loop().Err(), part.Address().Err())
		case expr.Hoisted:
			err = cmp.Or(part.Loop().Err(), part.Value().Err())
		}
		return err != nil
	})
	if err != nil {
		return fmt.Errorf("the expression is out of date: %w", err)
	}
	return nil
}

// String returns e in LLVM's notation, such as {0,+,4}<nuw><nsw><%loop>. Large shared parts are
// printed once.
func (e Expr) String() string {
	if e.IsZero() {
		return none
	}
	text, err := askExpr(e, func(s *snapshot, id expr.Expr) (string, error) {
		if s.printed != id {
			s.printed, s.printedText = id, s.String(id)
		}
		return s.printedText, nil
	})
	if err != nil {
		return "<" + err.Error() + ">"
	}
	return text
}

// Equal reports whether e and other are the same canonical form. Forms that differ may still have
// equal values; see [Prove].
func (e Expr) Equal(other Expr) (bool, error) {
	if e.s == other.s || e.IsZero() || other.IsZero() {
		return e == other, nil
	}
	if e.Kind() == "constant" || e.s.fn.ir != other.s.fn.ir {
		a, b := e.Signed(), other.Signed()
		return a != nil && b != nil && a.Cmp(b) == 0 && e.Bits() == other.Bits(), nil
	}
	return askExprs([]Expr{e, other}, func(_ *snapshot, ids []expr.Expr) (bool, error) { return ids[0] == ids[1], nil })
}

// Function returns the function that e belongs to.
func (e Expr) Function() Function {
	if e.IsZero() {
		return Function{}
	}
	return Function{e.s.fn}
}

// Kind returns "constant", "unknown" for a value that is not looked into, "addrec" for a
// recurrence, or else the name of the operation in LLVM IR.
func (e Expr) Kind() string {
	if e.IsZero() {
		return ""
	}
	return e.s.X.Kind(e.id).String()
}

func (e Expr) is(kind expr.Kind) bool { return !e.IsZero() && e.s.X.Kind(e.id) == kind }

// Type returns the type of e.
func (e Expr) Type() Type {
	if e.IsZero() {
		return Type{}
	}
	return e.s.fn.module.typ(e.s.X.Type(e.id))
}

// Bits returns the width of an integer, or of a pointer's offsets.
func (e Expr) Bits() int { return e.Type().Bits() }

// Operands returns the parts of e. Those of a recurrence are its start and its steps.
func (e Expr) Operands() []Expr {
	if e.IsZero() {
		return nil
	}
	return mapped(e.s.X.Args(e.id), e.s.expr)
}

// Value returns the value that an unknown stands for, or the instruction of a hoisted one.
func (e Expr) Value() Value {
	if !e.is(expr.Unknown) && !e.is(expr.Hoisted) {
		return Value{}
	}
	return e.s.fn.value(max(e.s.X.Value(e.id), e.s.X.Instruction(e.id)))
}

// Address returns the pointer that a load or a strlen reads through.
func (e Expr) Address() Expr {
	if e.IsZero() {
		return Expr{}
	}
	return e.s.expr(e.s.X.Address(e.id))
}

// Predicate returns the test of an icmp, or "".
func (e Expr) Predicate() string {
	if !e.is(expr.ICmp) {
		return ""
	}
	return e.s.X.Pred(e.id).String()
}

// Loop returns the loop of a recurrence, or the one on whose entry a load, a strlen or a hoisted value is taken.
func (e Expr) Loop() Loop {
	if e.IsZero() || !e.is(expr.AddRec) && !e.s.X.Kind(e.id).IsEntry() {
		return Loop{}
	}
	return e.s.fn.loop(e.s.G, max(e.s.X.Loop(e.id), e.s.X.EntryOf(e.id)))
}

// Start returns a recurrence's value in the first iteration.
func (e Expr) Start() Expr {
	if !e.is(expr.AddRec) {
		return Expr{}
	}
	return e.s.expr(e.s.X.Start(e.id))
}

// Step returns what a recurrence gains in each iteration, which may itself be a recurrence.
func (e Expr) Step() Expr {
	if !e.is(expr.AddRec) {
		return Expr{}
	}
	return e.s.expr(e.s.X.Step(e.id))
}

// Signed returns a constant as a signed number, and nil for any other expression.
func (e Expr) Signed() *big.Int { return e.constant(true) }

// Unsigned returns a constant as an unsigned number, and nil for any other expression.
func (e Expr) Unsigned() *big.Int { return e.constant(false) }

func (e Expr) constant(signed bool) *big.Int {
	if !e.is(expr.Constant) {
		return nil
	}
	c, _ := e.s.X.Constant(e.id)
	return c.Wrap(e.Bits(), signed).Big()
}

// Bindings are what [Expr.Eval] may use. Numbers wrap to the width they are needed in, a pointer's
// is its address, and spare ones are ignored. A value inside a loop stands for what it is on entry,
// so a load there binds the load(...) of its address.
type Bindings struct {
	Values     map[Value]*big.Int
	Iterations map[Loop]*big.Int // counted from 0
}

// Eval returns e's value as an unsigned number. It is nil if that needs something unbound or a
// division by zero. A select evaluates only the side that it chooses.
func (e Expr) Eval(b Bindings) (_ *big.Int, err error) {
	defer guard(&err)
	if err := e.Err(); err != nil {
		return nil, err
	}
	values, iterations := map[ir.Value]apint.Int{}, map[ir.Block]apint.Int{}
	for v, n := range b.Values {
		if n != nil && !v.IsZero() && v.fn.ir == e.s.F {
			values[v.id] = apint.FromBig(n)
		}
	}
	for l, n := range b.Iterations {
		if n != nil && !l.IsZero() && l.fn.ir == e.s.F {
			if n.Sign() < 0 {
				return nil, fmt.Errorf("the iteration of %s cannot be negative", l)
			}
			iterations[l.header] = apint.FromBig(n)
		}
	}
	result, ok := e.s.X.Eval(e.id, expr.Env{
		Value:     func(v ir.Value) (n apint.Int, ok bool) { n, ok = values[v]; return n, ok },
		Entry:     func(leaf expr.Expr) (apint.Int, bool) { return e.s.boundOnEntry(leaf, values) },
		Iteration: func(l flow.Loop) (n apint.Int, ok bool) { n, ok = iterations[e.s.G.Header(l)]; return n, ok },
	})
	if !ok {
		return nil, nil
	}
	return result.Big(), nil
}

// boundOnEntry returns the number that is bound to an instruction which an entry leaf comes from.
func (s *snapshot) boundOnEntry(leaf expr.Expr, values map[ir.Value]apint.Int) (apint.Int, bool) {
	if s.of != s.fn.now() {
		return apint.Int{}, false
	}
	for _, v := range s.Witnesses(leaf) {
		if n, bound := values[v]; bound && s.F.Type(v) == s.X.Type(leaf) {
			return n, true
		}
	}
	return apint.Int{}, false
}

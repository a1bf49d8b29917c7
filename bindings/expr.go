package bindings

import (
	"fmt"
	"hash/maphash"
	"math/big"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"scevscript/engine"
)

func declareExpr(r *registry) {
	handle[engine.Expr](r, "expr", "A closed form for an integer or a pointer, printed in LLVM's notation. `+`, `-` and `*` wrap, and an int "+
		"takes the other side's type. `&`, `|` and `~` are and, or and not of `i1` conditions. "+
		"`==` compares forms, and is always False against an int: use `signed` or `scev.prove`.").operators = operators{
		binary: applyOperator,
		negate: func(e any) (any, error) { return times(e.(engine.Expr), -1) },
		invert: func(e any) (any, error) { return e.(engine.Expr).Not() },
		equal:  func(a, b any) (bool, error) { return a.(engine.Expr).Equal(b.(engine.Expr)) },
		hash:   func(e any) (uint32, error) { return hashExpr(r.host.seed, e.(engine.Expr), 2), nil },
	}
	field(r, "kind", "`constant`, `unknown`, `addrec`, `load`, `strlen`, `hoisted`, or else the operation's name in LLVM IR.", engine.Expr.Kind)
	field(r, "type", "Its type.", engine.Expr.Type)
	field(r, "operands", "Its parts; for an addrec, the start and the steps.", engine.Expr.Operands)
	field(r, "start", "An addrec's value in the first iteration, or None.", engine.Expr.Start)
	field(r, "step", "What an addrec gains in each iteration, or None.", engine.Expr.Step)
	field(r, "loop", "An addrec's loop, or the one on whose entry a load, a strlen or a hoisted value is taken; or None.", engine.Expr.Loop)
	field(r, "value", "The value that an unknown or a hoisted one stands for, or None.", engine.Expr.Value)
	field(r, "address", "The pointer that a load or a strlen reads through, or None.", engine.Expr.Address)
	field(r, "predicate", "The test of an icmp, or None.", func(e engine.Expr) any { return orNone(e.Predicate()) })
	field(r, "signed", "A constant as a signed int, or None.", engine.Expr.Signed)
	field(r, "unsigned", "A constant as an unsigned int, or None.", engine.Expr.Unsigned)
	query(r, "range", "The bounds that hold wherever it is defined; for an addrec, in every iteration that runs.",
		func(e engine.Expr) (engine.Range, error) { return e.Range(engine.Value{}) })
	method1(r, "range_at(at)", "`range`, with what is known just before an instruction.", engine.Expr.Range)
	query(r, "no_wrap", "A tuple of those of `nuw`, `nsw` and `nw` that hold wherever it is defined.",
		func(e engine.Expr) (tuple, error) { return noWrap(e, engine.Value{}) })
	method1(r, "no_wrap_at(at)", "`no_wrap`, with what is known just before an instruction.", noWrap)
	method1(r, "simplify(at = None)", "Folds what is known wherever it is defined, or just before an instruction.", engine.Expr.Simplify)
	method1(r, "is_invariant(loop)", "Whether it depends on nothing that is computed inside the loop.", engine.Expr.IsInvariant)
	method(r, "at_iteration(k, loop = None)", "Its value in iteration `k`, counted from 0, of the loop or else of its innermost recurrence. "+
		"None if it also varies there in another way.", atIteration)
	method1(r, "subs(replacements)", "Replaces values, as in `{v: x}`, by expressions or ints, wherever `v.scev` appears in it. "+
		"To fix a counter in all its recurrences, use `at_iteration`.", substitute)
	method1(r, "eval(bindings = {})", "Its value as an unsigned int, given ints for values and iteration numbers for loops, as in `{n: 8, l: 3}`. "+
		"None if it needs something unbound, or divides by 0. Bindings wrap to their width, and spare ones are ignored.", evaluate)

	record[engine.Range](r, "bounds", "The inclusive range of an expression, in both of its readings.")
	field(r, "umin", "The least unsigned value.", func(b engine.Range) *big.Int { return b.UMin })
	field(r, "umax", "The greatest unsigned value.", func(b engine.Range) *big.Int { return b.UMax })
	field(r, "smin", "The least signed value.", func(b engine.Range) *big.Int { return b.SMin })
	field(r, "smax", "The greatest signed value.", func(b engine.Range) *big.Int { return b.SMax })
}

// hashExpr hashes the top of e in a way that survives edits, which may reorder operands.
func hashExpr(seed maphash.Seed, e engine.Expr, depth int) uint32 {
	hash := uint32(maphash.String(seed, e.Kind()+e.Value().Name()+e.Signed().String()))
	if depth > 0 {
		for _, operand := range e.Operands() {
			hash += 31 * hashExpr(seed, operand, depth-1)
		}
	}
	return hash
}

func noWrap(e engine.Expr, at engine.Value) (tuple, error) {
	names, err := e.NoWrap(at)
	flags := make(tuple, len(names))
	for i, name := range names {
		flags[i] = name
	}
	return flags, err
}

func times(e engine.Expr, factor int64) (engine.Expr, error) {
	n, err := e.Function().Number(big.NewInt(factor), e.Bits())
	if err != nil {
		return engine.Expr{}, err
	}
	return e.Mul(n)
}

func applyOperator(op binaryOp) (any, error) {
	var apply func(a, b engine.Expr) (engine.Expr, error)
	switch op.token {
	case syntax.PLUS:
		apply = engine.Expr.Add
	case syntax.MINUS:
		apply = engine.Expr.Sub
	case syntax.STAR:
		apply = engine.Expr.Mul
	case syntax.AMP:
		apply = engine.Expr.And
	case syntax.PIPE:
		apply = engine.Expr.Or
	case syntax.SLASH, syntax.SLASHSLASH, syntax.PERCENT:
		return nil, fmt.Errorf("%s is not defined on expressions; use scev.udiv or scev.urem", op.token)
	default:
		return nil, nil
	}
	operands, err := toExprs(engine.Function{}, op.left, op.right)
	if err != nil {
		return nil, err
	}
	return apply(operands[0], operands[1])
}

// toExprs converts operands of one width. An int takes the width of the first expression; if all
// are ints, they become i64 in the function home, unless that is zero.
func toExprs(home engine.Function, operands ...starlark.Value) ([]engine.Expr, error) {
	bits := 64
	for i := len(operands) - 1; i >= 0; i-- {
		if e, ok := as[engine.Expr](operands[i]); ok {
			home, bits = e.Function(), e.Bits()
		}
	}
	exprs := make([]engine.Expr, len(operands))
	for i, operand := range operands {
		var err error
		if exprs[i], err = toExpr(operand, home, bits); err != nil {
			return nil, err
		}
	}
	return exprs, nil
}

// toExpr takes an expression as it is, and makes an int a constant of the given width.
func toExpr(v starlark.Value, home engine.Function, bits int) (engine.Expr, error) {
	if e, ok := as[engine.Expr](v); ok {
		return e, e.Err()
	}
	if value, ok := as[engine.Value](v); ok {
		return engine.Expr{}, fmt.Errorf("got the value %s, want an expression such as its .scev", value)
	}
	n, ok := v.(starlark.Int)
	switch {
	case !ok:
		return engine.Expr{}, wrongType(v, "expr or int")
	case home.IsZero():
		return engine.Expr{}, fmt.Errorf("got only ints, want an expression to give %s a type", n)
	}
	return home.Number(n.BigInt(), bits)
}

func atIteration(c *call, e engine.Expr) (any, error) {
	var k starlark.Value
	var l engine.Loop
	if err := c.unpack(&k, &l); err != nil {
		return nil, err
	}
	bits := e.Bits()
	if n, ok := k.(starlark.Int); ok {
		if n.Sign() < 0 {
			return nil, fmt.Errorf("the iteration cannot be negative, as %s is", n)
		}
		bits = max(bits, n.BigInt().BitLen())
	}
	iteration, err := toExpr(k, e.Function(), bits)
	if err != nil {
		return nil, err
	}
	return e.AtIteration(l, iteration)
}

func substitute(e engine.Expr, given map[engine.Value]starlark.Value) (_ engine.Expr, err error) {
	replacements := make(map[engine.Value]engine.Expr, len(given))
	for v, replacement := range given {
		if replacements[v], err = toExpr(replacement, v.Function(), max(v.Type().Bits(), 1)); err != nil {
			return engine.Expr{}, err
		}
	}
	return e.Substitute(replacements)
}

func evaluate(e engine.Expr, given *starlark.Dict) (*big.Int, error) {
	bindings, err := unpackBindings(given)
	if err != nil {
		return nil, err
	}
	return e.Eval(bindings)
}

func unpackBindings(given *starlark.Dict) (engine.Bindings, error) {
	bindings := engine.Bindings{Values: map[engine.Value]*big.Int{}, Iterations: map[engine.Loop]*big.Int{}}
	if given == nil {
		return bindings, nil
	}
	for key, item := range given.Entries() {
		n, ok := item.(starlark.Int)
		if !ok {
			return bindings, fmt.Errorf("for %s: %w", key, wrongType(item, "int"))
		}
		if v, ok := as[engine.Value](key); ok {
			bindings.Values[v] = n.BigInt()
		} else if l, ok := as[engine.Loop](key); ok {
			bindings.Iterations[l] = n.BigInt()
		} else {
			return bindings, fmt.Errorf("for key %s: %w", key, wrongType(key, "value or loop"))
		}
	}
	return bindings, nil
}

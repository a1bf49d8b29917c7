package bindings

import (
	"go.starlark.net/starlark"

	"scevscript/engine"
)

func declareSCEV(r *registry) {
	r.module("scev", "Building expressions and proving things of them. Where two operands have one type, either may be an int.")
	resize := func(name, doc string, apply func(engine.Expr, int) (engine.Expr, error)) {
		r.function("scev."+name+"(e, bits)", doc, func(c *call) (any, error) {
			var e engine.Expr
			var bits int
			if err := c.unpack(&e, &bits); err != nil {
				return nil, err
			}
			return apply(e, bits)
		})
	}
	resize("zext", "Widens with zeros, inside a recurrence or a sum where that cannot wrap.", engine.Expr.ZExt)
	resize("sext", "Widens with the sign, inside a recurrence or a sum where that cannot wrap.", engine.Expr.SExt)
	resize("trunc", "Keeps the low bits.", engine.Expr.Trunc)
	function1(r, "scev.ptrtoint(e)", "A pointer's address as an integer.", engine.Expr.PtrToInt)

	binary := func(name, doc string, apply func(a, b engine.Expr) (engine.Expr, error)) {
		r.function("scev."+name+"(a, b)", doc, func(c *call) (any, error) {
			var operands exprPair
			if err := operands.after(c.unpack(&operands.left, &operands.right)); err != nil {
				return nil, err
			}
			return apply(operands.a, operands.b)
		})
	}
	binary("udiv", "The unsigned quotient, rounded down.", engine.Expr.UDiv)
	binary("urem", "The unsigned remainder.", engine.Expr.URem)
	binary("umin", "The unsigned minimum.", engine.Expr.UMin)
	binary("umax", "The unsigned maximum.", engine.Expr.UMax)
	binary("smin", "The signed minimum.", engine.Expr.SMin)
	binary("smax", "The signed maximum.", engine.Expr.SMax)

	r.function("scev.icmp(predicate, a, b)", "A comparison, as an `i1`. The predicates are those of LLVM's `icmp`.", compareExprs)
	r.function("scev.select(condition, a, b)", "`a` where the `i1` condition holds, and `b` elsewhere.", selectExpr)
	r.function("scev.addrec(operands, loop)", "The recurrence `{operands[0],+,operands[1],...}` of a loop. If all are ints, it is an `i64`.", addRec)
	r.function("scev.prove(predicate, a, b, at = None)",
		"Whether a comparison such as `\"slt\"` holds: True, False, or None for \"don't know\". With `at`, it uses what is known "+
			"just before that instruction.", prove)
}

// An exprPair is two arguments of one type, either of which may be given as an int.
type exprPair struct {
	left, right starlark.Value
	a, b        engine.Expr
}

// after converts the pair, unless unpacking it failed.
func (p *exprPair) after(unpacking error) error {
	if unpacking != nil {
		return unpacking
	}
	exprs, err := toExprs(engine.Function{}, p.left, p.right)
	if err == nil {
		p.a, p.b = exprs[0], exprs[1]
	}
	return err
}

func compareExprs(c *call) (any, error) {
	var predicate string
	var operands exprPair
	if err := operands.after(c.unpack(&predicate, &operands.left, &operands.right)); err != nil {
		return nil, err
	}
	return operands.a.Compare(predicate, operands.b)
}

func selectExpr(c *call) (any, error) {
	var condition engine.Expr
	var yes, no starlark.Value
	if err := c.unpack(&condition, &yes, &no); err != nil {
		return nil, err
	}
	sides, err := toExprs(condition.Function(), yes, no)
	if err != nil {
		return nil, err
	}
	return condition.Select(sides[0], sides[1])
}

func addRec(c *call) (any, error) {
	var given []starlark.Value
	var l engine.Loop
	if err := c.unpack(&given, &l); err != nil {
		return nil, err
	}
	operands, err := toExprs(l.Function(), given...)
	if err != nil {
		return nil, err
	}
	return l.Recurrence(operands...)
}

func prove(c *call) (any, error) {
	var predicate string
	var operands exprPair
	var at engine.Value
	if err := operands.after(c.unpack(&predicate, &operands.left, &operands.right, &at)); err != nil {
		return nil, err
	}
	verdict, err := engine.Prove(predicate, operands.a, operands.b, at)
	if verdict == engine.Undecided {
		return nil, err
	}
	return verdict == engine.Proved, err
}

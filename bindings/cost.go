package bindings

import (
	"errors"
	"fmt"
	"math/big"

	"go.starlark.net/starlark"

	"scevscript/engine"
)

func declareCosts(r *registry) {
	query(r, "cost", "A bound on the work of one call, with all that it calls.", engine.Function.Cost)
	record[engine.Cost](r, "function_cost", "A bound on the work of one call of a function, callees and recursion included.")
	field(r, "steps", "The text of a formula for the most loop bodies begun and recursive calls made, or None.", func(c engine.Cost) any { return orNone(c.Steps) })
	method1(r, "steps_at(terms)", "The value of `steps`, given ints for its terms, as in `{\"n\": 8}`; None if that cannot be worked out.",
		func(c engine.Cost, given *starlark.Dict) (*big.Int, error) {
			terms, ok := unpackTerms(given)
			if !ok && given.Len() > 0 {
				return nil, errors.New("want a dict from terms to ints")
			}
			return c.StepsAt(terms), nil
		})
	field(r, "terms", "The variables of `steps`, which are read on entry.", func(c engine.Cost) []string { return c.Terms })
	field(r, "growth", "Its order of growth, with the known cost of library functions; or None.", func(c engine.Cost) engine.Growth { return c.Growth })
	field(r, "excludes", "The functions without a body that it may call, whose steps are not counted.", func(c engine.Cost) []string { return c.Excludes })
	field(r, "why", "A stable code if `steps` or `growth` is None; otherwise None.", func(c engine.Cost) any { return orNone(c.Why) })
	field(r, "chain", "The loops and calls, outermost first, that lead to the leading term or to what has no bound.",
		func(c engine.Cost) []engine.CostLink { return c.Chain })

	record[engine.CostLink](r, "cost_link", "A loop or a call on the way to some work.")
	field(r, "function", "The function that holds it.", func(l engine.CostLink) engine.Function { return l.Function })
	field(r, "loop", "The loop, or None.", func(l engine.CostLink) engine.Loop { return l.Loop })
	field(r, "call", "The call, or None.", func(l engine.CostLink) engine.Value { return l.Call })
	field(r, "callee", "The symbol that the call leads to, or the library routine that the call or the loop is part of; or None.", func(l engine.CostLink) any { return orNone(l.Callee) })

	query(r, "operation", "The library routine of known cost that a call is, or has been inlined as part of; or None.", engine.Value.Operation)
	query(r, "operation", "The library routine of known cost that it has been inlined as part of, or None.", engine.Loop.Operation)
	query(r, "list_head", "The node from which it follows one link after another, if it walks a list; otherwise None.", engine.Loop.ListHead)
	record[engine.Operation](r, "operation", "One use of a routine of the C, C++ or Rust library.")
	field(r, "name", "Such as `strlen` or `vector::erase`.", func(op engine.Operation) string { return op.Name })
	field(r, "container", "How the source writes the container that it goes through, or None.", func(op engine.Operation) any { return orNone(op.Container) })
	field(r, "arguments", "What it is given, with None for what inlining has lost.", func(op engine.Operation) []engine.Value { return op.Arguments })

	declareGrowth(r)
}

func declareGrowth(r *registry) {
	s := handle[engine.Growth](r, "growth", "An order of growth. It compares with `<` and `==` as all its variables grow together, "+
		"so `O(w*h)` equals `O(n^2)`.")
	s.order = func(a, b any) int { return a.(engine.Growth).Compare(b.(engine.Growth)) }
	s.hash = func(any) (uint32, error) { return 0, nil } // a program has only a few different ones
	method1(r, "exceeds(other)", "Whether it grows faster than another, or than text such as `\"O(n*log(n))\"`.",
		func(g engine.Growth, other starlark.Value) (bool, error) {
			limit, err := growthOf(other)
			return g.Exceeds(limit), err
		})
	function1(r, "scev.growth(text)", "The order of growth that text such as `\"O(n^2)\"` names.", engine.ParseGrowth)
}

func growthOf(v starlark.Value) (engine.Growth, error) {
	if text, ok := v.(starlark.String); ok {
		return engine.ParseGrowth(string(text))
	}
	if o, ok := v.(object); ok {
		if g, ok := o.self.(engine.Growth); ok {
			return g, nil
		}
	}
	return engine.Growth{}, fmt.Errorf("got %s, want growth or string", v.Type())
}

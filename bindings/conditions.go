package bindings

import (
	"go.starlark.net/starlark"

	"scevscript/engine"
)

// declareConditions adds the checks that are made at run time. `&`, `|` and `~` are operators of expr.
func declareConditions(r *registry) {
	r.function("scev.disjoint(a, b)", "An `i1` that, on entering their loop, is true only if two footprints share no byte: a condition "+
		"for `expander.check`, `l.guard` and `l.version`. None if either has no `ends()`.", func(c *call) (any, error) {
		var a, b engine.Footprint
		return c.then(c.unpack(&a, &b), func() (any, error) { return engine.Disjoint(a, b) })
	})
	method0(r, "ends()", "Its bounds as expressions to expand before its loop: a struct of the pointers `low` and `high`, and the `i1` "+
		"`valid` under which they hold. None unless the address moves by a fixed step in loops that have strict counts.",
		func(p engine.Footprint) (any, error) {
			ends, err := p.Ends()
			if ends == nil {
				return nil, err
			}
			return fields{"low": ends.Low, "high": ends.High, "valid": ends.Valid}, nil
		})
	method(r, "guard(conditions, hoist = None)", "Computes in its preheader an `i1` that is true when all of a list of conditions are, "+
		"to choose a copy of it by. Their inputs are frozen for the loop too, so that it sees what was tested. Plans stay good.",
		func(c *call, l engine.Loop) (any, error) {
			var conditions []engine.Expr
			var hoist starlark.Value
			if err := c.unpack(&conditions, &hoist); err != nil {
				return nil, err
			}
			policy, err := c.policy(hoist)
			return c.then(err, func() (any, error) { return l.Guard(conditions, engine.ExpandOptions{Hoist: policy, Name: "check"}) })
		})
}

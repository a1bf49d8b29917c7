package bindings

import (
	"math/big"

	"go.starlark.net/starlark"

	"scevscript/engine"
)

func declareNests(r *registry) {
	declareFormula(r)
	declareTotal(r)
	declareFootprint(r)
	declareShape(r)
	declareDependence(r)
	declareCosts(r)
}

func declareFormula(r *registry) {
	handle[*engine.Formula](r, "formula", "A closed form in exact integers, which never wraps, such as `n*(n - 1)/2 if n >= 2`. "+
		"Where its condition fails, a term is 0. `k1` is the iteration number of the loop at depth 1, counted from 0.")
	field(r, "values", "The values that it mentions.", (*engine.Formula).Values)
	field(r, "terms", "Its variables as it writes them, such as `n` and `v->len`.", (*engine.Formula).Terms)
	field(r, "in_source_terms", "Whether the source has a name for every value in it.", (*engine.Formula).InSourceTerms)
	field(r, "constant", "Its value as an int if it has no variables, or None.", (*engine.Formula).Constant)
	field(r, "growth", "Its order as the variables grow, such as `O(n^2)`.", (*engine.Formula).Growth)
	field(r, "order", "The same as a `growth`, which compares.", (*engine.Formula).Order)
	method1(r, "eval(bindings = {})", "Its value as an int, given ints for values and iteration numbers for loops, as in `{n: 8, l: 3}`, "+
		"or else ints for its terms, as in `{\"v->len\": 8}`. "+
		"None if it needs one that is unbound, or bound to a number that it cannot hold.",
		func(f *engine.Formula, given *starlark.Dict) (*big.Int, error) {
			if terms, ok := unpackTerms(given); ok {
				return f.At(terms), nil
			}
			bindings, err := unpackBindings(given)
			return f.Eval(bindings), err
		})
}

func declareTotal(r *registry) {
	query(r, "total", "How often it runs in one call of the function, over all the loops around it.",
		func(b engine.Block) (engine.Total, error) { return b.Total(engine.Loop{}) })
	method1(r, "total_per(loop = None)", "How often it runs in one iteration of a loop that holds it, or else in one call.", engine.Block.Total)
	query(r, "growth", "A bound on the number of its own instructions that one call runs, such as `O(n^2)`; None if some loop has no bound.",
		func(f engine.Function) (any, error) {
			growth, err := f.Growth()
			return orNone(growth), err
		})

	record[engine.Total](r, "total", "How often a block runs, in a call that goes on until it reaches a block with no successors.")
	field(r, "count", "A formula, or None if not even a bound is known.", func(t engine.Total) *engine.Formula { return t.Count })
	field(r, "exact", "Whether `count` is exact, and not only an upper bound.", func(t engine.Total) bool { return t.Exact })
	field(r, "why", "A stable code for why it is not exact; otherwise None.", func(t engine.Total) any { return orNone(t.Why) })
}

func declareFootprint(r *registry) {
	method1(r, "footprint(loop = None)", "The bytes that an access touches between entering a loop and leaving it, or else in one call.",
		engine.Value.Footprint)
	field(r, "object_size", "The size in bytes of the global variable or stack slot whose address it is, or None.", engine.Value.ObjectSize)

	record[engine.Footprint](r, "footprint", "Bounds on the bytes that an access touches, if it runs at all.")
	field(r, "base", "The pointer that the offsets are from, or None if they are unknown.", func(p engine.Footprint) engine.Value { return p.Base })
	field(r, "start", "A formula for the offset of the first byte, or None.", func(p engine.Footprint) *engine.Formula { return p.Start })
	field(r, "end", "A formula for the offset after the last byte, or None.", func(p engine.Footprint) *engine.Formula { return p.End })
	field(r, "exact", "Whether the first byte and the last are both touched, if the loop is left by an exit.",
		func(p engine.Footprint) bool { return p.Exact })
	field(r, "why", "A stable code for why it is unknown; otherwise None.", func(p engine.Footprint) any { return orNone(p.Why) })
}

func declareShape(r *registry) {
	query(r, "shape", "An access read as an element of an array, with its subscripts and strides; or None.", engine.Value.Shape)

	record[*engine.Shape](r, "shape", "An access as `base[s0][s1]`, at the offset `element*(s0*extents[0] + s1)`, and so on.")
	field(r, "base", "The pointer that it indexes.", func(s *engine.Shape) engine.Value { return s.Base })
	field(r, "offset", "A formula for the bytes from `base`.", func(s *engine.Shape) *engine.Formula { return s.Offset })
	field(r, "element", "The size of an element in bytes.", func(s *engine.Shape) int { return s.Element })
	field(r, "subscripts", "A formula for each dimension.", func(s *engine.Shape) []*engine.Formula { return s.Subscripts })
	field(r, "extents", "A formula for the length of each dimension but the first.", func(s *engine.Shape) []*engine.Formula { return s.Extents })
	field(r, "in_range", "Whether every subscript but the first is shown to stay within its extent.", func(s *engine.Shape) bool { return s.InRange })
	field(r, "strides", "For each loop around it, outermost first, the bytes by which it moves when that loop's iteration number "+
		"alone grows by one: a formula, or None.", func(s *engine.Shape) []*engine.Formula { return s.Strides })
	field(r, "wrap_bits", "0, unless an index may wrap. All the rest then holds only modulo 2 to this power.",
		func(s *engine.Shape) int { return s.WrapBits })
}

func declareDependence(r *registry) {
	method(r, "dependence(other, within = None)", "When two accesses touch a common byte, in one run of a loop or else in one call.",
		func(c *call, v engine.Value) (any, error) {
			var other engine.Value
			var within engine.Loop
			if err := c.unpack(&other, &within); err != nil {
				return nil, err
			}
			return v.Dependence(other, within)
		})

	record[engine.Dependence](r, "dependence", "When two accesses touch a common byte.")
	field(r, "never", "Whether they are known never to.", func(d engine.Dependence) bool { return d.Never })
	field(r, "loops", "The loops that hold both, outermost first.", func(d engine.Dependence) []engine.Loop { return d.Loops })
	field(r, "distances", "For each of `loops`, a formula for the second's iteration number less the first's whenever they do; "+
		"None where that is not known to be fixed.", func(d engine.Dependence) []*engine.Formula { return d.Distances })
	field(r, "why", "A stable code if nothing is known; otherwise None.", func(d engine.Dependence) any { return orNone(d.Why) })
	query(r, "directions", "Every way in which the two can be ordered when they do, such as `[\"<>\", \"==\"]`: for each of `loops`, "+
		"`<` if the first's iteration is the earlier, `=` or `>`. Beyond four loops, `*` stands for any of those.", engine.Dependence.Directions)

	query(r, "conflicts", "One conflict for each direction that is possible between the accesses and calls of the loop and its inner loops. "+
		"Values that phis carry round are not included.", engine.Loop.Conflicts)
	record[engine.Conflict](r, "conflict", "Two executions that must stay in order: they may touch a byte that one writes, or one may not return.")
	field(r, "source", "The earlier instruction.", func(c engine.Conflict) engine.Value { return c.Source })
	field(r, "sink", "The later instruction.", func(c engine.Conflict) engine.Value { return c.Sink })
	field(r, "direction", "As in `dependence.directions`, for the loops that hold both, from the one asked about inwards. "+
		"It never begins with `>`, after any `=`.", func(c engine.Conflict) string { return c.Direction })
}

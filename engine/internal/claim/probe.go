package claim

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev"
)

// maxProbed bounds the phis and the parameters of a loop that are compared pair by pair.
const maxProbed = 4

// probeValue asks the questions that a pass would ask in order to rewrite v.
func (c *collector) probeValue(v, at ir.Value) {
	e := c.a.Of(v)
	if r := c.a.RangeAt(e, at); !c.a.Range(e).U.Within(r.U) || !c.a.Range(e).S.Within(r.S) {
		c.addRange(e, at, r, "range_at")
	}
	if flags := c.a.NoWrapAt(e, at); flags != c.a.NoWrap(e) {
		c.addFlags(e, at, flags&^c.a.NoWrap(e), "no_wrap_at")
	}
	c.equal(e, c.a.Simplify(e, at), at, "simplification")
	if c.X.IsPointer(e) {
		return
	}
	if zeros := min(c.a.TrailingZeros(e), c.X.Bits(e)); zeros > 0 {
		c.equal(c.X.Resize(e, zeros, false), c.X.Int(0, zeros), at, "trailing zeros")
	}
	for _, signed := range []bool{false, true} {
		bits := 2 * c.X.Bits(e)
		plain := c.X.Resize(e, bits, signed)
		c.equal(plain, c.a.Extend(e, bits, signed, at), at, "extension")
		if wide := c.a.ExtendValue(v, bits, signed); wide != plain {
			c.add(Claim{Kind: Value, Value: v, At: at, Expr: wide, Signed: signed, Query: "extension"})
		}
	}
	c.probeOperands(v)
}

func (c *collector) probeOperands(v ir.Value) {
	op := c.F.Op(v)
	if op != ir.OpICmp && (op < ir.OpAdd || op > ir.OpMul) {
		return
	}
	l, r := c.a.OfAt(c.F.Arg(v, 0), c.F.BlockOf(v)), c.a.OfAt(c.F.Arg(v, 1), c.F.BlockOf(v))
	if op == ir.OpICmp {
		c.relate(l, r, v)
		return
	}
	apply := func(l, r expr.Expr) expr.Expr {
		switch op {
		case ir.OpMul:
			return c.X.Mul(l, r)
		case ir.OpSub:
			return c.X.Sub(l, r)
		default:
			return c.X.Add(l, r)
		}
	}
	for _, signed := range []bool{false, true} {
		extend := func(e expr.Expr) expr.Expr { return c.X.Resize(e, 2*c.X.Bits(e), signed) }
		if c.a.Fits(op, l, r, signed, v) {
			c.equal(apply(extend(l), extend(r)), extend(apply(l, r)), v, "an overflow test")
		}
	}
}

func (c *collector) equal(e, other expr.Expr, at ir.Value, query string) {
	if e != other {
		c.add(Claim{Kind: Relation, Pred: ir.EQ, At: at, Expr: e, Other: other, Query: query})
	}
}

// probeLoop compares a loop's variables with each other and with the parameters, at both ends of an iteration.
func (c *collector) probeLoop(l flow.Loop) {
	header := c.G.Header(l)
	phis := slices.Collect(c.F.Phis(header))
	phis = phis[:min(len(phis), maxProbed)]
	params := c.F.Params()[:min(len(c.F.Params()), maxProbed)]
	for _, at := range []ir.Value{c.F.FirstNonPhi(header), c.F.Terminator(c.G.Latches(l)[0])} {
		for i, phi := range phis {
			for _, other := range slices.Concat(phis[:i], params) {
				if c.F.Type(other) == c.F.Type(phi) {
					c.relate(c.a.Of(phi), c.a.Of(other), at)
				}
			}
			if e := c.a.Of(phi); e != expr.None && at != c.F.FirstNonPhi(header) {
				c.addRange(e, at, c.a.RangeAt(e, at), "range_at")
			}
		}
	}
}

// relate keeps each verdict on l and r that no earlier one implies.
func (c *collector) relate(l, r expr.Expr, at ir.Value) {
	if l == expr.None || r == expr.None {
		return
	}
	var known []ir.Predicate
	for _, p := range []ir.Predicate{ir.EQ, ir.ULT, ir.UGT, ir.SLT, ir.SGT, ir.NE, ir.ULE, ir.UGE, ir.SLE, ir.SGE} {
		verdict := c.a.Prove(p, l, r, at)
		if verdict == scev.False {
			p = p.Inverse()
		}
		if verdict != scev.Unknown && !slices.ContainsFunc(known, func(q ir.Predicate) bool { return q.Implies(p) }) {
			known = append(known, p)
			c.add(Claim{Kind: Relation, Pred: p, At: at, Expr: l, Other: r, Query: "prove"})
		}
	}
}

package count

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/paths"
	"scevscript/engine/internal/scev/proof"
)

// limit is what one test says, where the loop goes on only while the test is true and not poison. The count is the first
// iteration in which the test fails. That makes the loop's count the least of its limits.
type limit struct {
	exit        int
	test        proof.Comparison
	operands    [2]ir.Value // the values that the test compares, if they are known
	count       expr.Expr   // or None
	unless      expr.Expr   // where this i1 holds the test never fails and the count means nothing; None for nowhere
	needs       []expr.Expr // i1 conditions without which nothing is known
	bound       expr.Expr   // without a sure count: an iteration by which the test has failed, or None
	most        apint.Int   // a constant bound on the count or the bound, if capped
	capped      bool
	gate        expr.Expr // an i1 without which failing does not leave the loop; it may be poison until the test fails
	never       bool      // the test always passes
	ends        bool      // passing for ever would be undefined
	sticks      bool      // once it fails it goes on failing
	rule        argument  // behind the count
	boundRule   argument
	descents    []paths.Descent // behind the bound, if a ranking rule gave it
	mayPass     bool            // the bound is only on backedges, and one more iteration may pass the test
	passes      expr.Expr       // then, an iteration by which the test has failed, or None
	by, boundBy string          // the rows of the table that gave them
	why         Reason          // what keeps the count from being sure
}

// An argument says in words why a limit holds. Each rule keeps its own beside its code.
type argument string

func (t *limit) sure() bool {
	return t.count != expr.None && t.unless == expr.None && t.gate == expr.None && len(t.needs) == 0
}

func (t *limit) capAt(most apint.Int) {
	if most = apint.Max(most, apint.Int{}); !t.capped || most.Less(t.most) {
		t.most, t.capped = most, true
	}
}

func unknownLimit(why Reason) limit { return limit{why: why} }

// orUnless adds a case in which the test never fails.
func (cn *counter) orUnless(t *limit, cond expr.Expr, why Reason) {
	if cn.X.Is(cond, 0) {
		return
	}
	if t.unless != expr.None {
		cond = cn.X.MinMax(expr.UMax, t.unless, cond)
	}
	t.unless, t.why = cond, why
}

// require adds a condition for the count, unless it is known to hold at l's entry.
func (cn *counter) require(t *limit, cond expr.Expr, l flow.Loop, why Reason) {
	if !cn.IsTrue(cond, cn.Entry(l)) {
		t.needs, t.why = append(t.needs, cond), why
	}
}

func anyBound(limits []*limit) bool {
	return slices.ContainsFunc(limits, func(t *limit) bool { return t.bound != expr.None })
}

func anyGate(limits []*limit) bool {
	return slices.ContainsFunc(limits, func(t *limit) bool { return t.gate != expr.None })
}

// combine returns the first iteration in which one of the tests fails, and a bound on it. The caller may know that one
// does fail.
func (cn *counter) combine(limits []*limit, l flow.Loop, oneFails bool) (exact, most expr.Expr, why Reason) {
	var bounds []expr.Expr
	for _, t := range limits {
		if t.sure() {
			bounds = append(bounds, t.count)
		} else if t.bound != expr.None {
			bounds = append(bounds, t.bound)
		}
		if !t.sure() && (why == "" || t.count == expr.None && !slices.ContainsFunc(limits, func(u *limit) bool { return u.why == why && u.count == expr.None })) {
			why = t.why
		}
	}
	if oneFails || slices.ContainsFunc(limits, (*limit).sure) {
		if exact = cn.earliest(limits, l); exact != expr.None {
			return exact, exact, ""
		}
	}
	if len(bounds) > 0 {
		most = cn.least(bounds, l)
	}
	return expr.None, most, why
}

// earliest returns the least count, given that some test does fail, or None. The largest number stands in for "never".
func (cn *counter) earliest(limits []*limit, l flow.Loop) expr.Expr {
	x, bits := cn.X, 0
	for _, t := range limits {
		if t.count == expr.None || len(t.needs) > 0 {
			return expr.None
		}
		bits = max(bits, x.Bits(t.count))
	}
	never := x.Int(-1, bits)
	var counts []expr.Expr
	var lazy *limit
	lazyCount := never
	for _, t := range limits {
		count := cn.Extend(t.count, bits, false, cn.Entry(l))
		if t.unless != expr.None && len(limits) > 1 {
			count = x.Select(t.unless, never, count)
		}
		switch {
		case t.gate == expr.None || limits[0].exit == limits[len(limits)-1].exit:
			counts = append(counts, count)
		case lazy != nil && lazy.exit != t.exit:
			return expr.None
		default:
			lazy, lazyCount = t, x.SeqUMin(lazyCount, count)
		}
	}
	if lazy == nil {
		return cn.least(counts, l)
	}
	// The gate is looked at only if its iteration comes before the one in which the others end the loop.
	others := cn.least(append(counts, never), l)
	reached := x.SeqUMin(x.ICmp(ir.NE, others, x.Int(0, bits)), x.ICmp(ir.ULT, lazyCount, others), lazy.gate)
	if limits[len(limits)-1].gate == expr.None && cn.MayBePoison(others, l) {
		return expr.None // the gated exit may be taken before a later test ever runs
	}
	return cn.Totalize(x.Select(reached, lazyCount, others), cn.Entry(l))
}

// least returns the minimum of counts in the order of their tests. A later one may be poison if an earlier one is zero,
// since its test then never runs.
func (cn *counter) least(counts []expr.Expr, l flow.Loop) expr.Expr {
	x, entry, bits, kind := cn.X, cn.Entry(l), 0, expr.UMin
	for i, count := range counts {
		if bits = max(bits, x.Bits(count)); i > 0 && kind == expr.UMin && cn.MayBePoison(count, l) {
			kind = expr.SeqUMin
		}
	}
	for i, count := range counts {
		counts[i] = cn.Totalize(cn.Extend(count, bits, false, entry), entry)
	}
	switch len(counts) {
	case 1:
		return counts[0]
	case 2:
		return cn.ExtremeOf(kind, counts[0], counts[1], entry)
	}
	return x.MinMax(kind, counts...)
}

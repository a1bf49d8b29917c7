package count

const unchanging argument = "the test fails at once if it fails at all"

// invariantLimit handles a test that does not change: it fails at once or never.
func (cn *counter) invariantLimit(t test) limit {
	passes := cn.SimplifyCondition(cn.X.ICmp(t.Pred, t.Left, t.Right), cn.Entry(t.loop))
	if cn.X.Is(passes, 1) {
		return limit{never: true, rule: alwaysPasses}
	}
	result := limit{count: cn.X.Int(0, cn.X.Bits(t.Left)), sticks: true, rule: unchanging}
	cn.orUnless(&result, passes, invariantTest)
	return result
}

// solveInvariant accepts a test of two values that the loop does not change:
//
//	while (a < b) ...
//
// It fails in iteration 0 or never. There is no arithmetic to wrap.
func (cn *counter) solveInvariant(t test) limit {
	if !cn.X.DefinedBefore(t.Left, t.loop) {
		return limit{}
	}
	return cn.invariantLimit(t)
}

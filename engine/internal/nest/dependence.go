package nest

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
)

// A Dependence says when two accesses touch a common byte in one run of a scope.
type Dependence struct {
	Never bool
	Loops []flow.Loop // those of the scope that hold both, outermost first
	// Whenever they do, the second's iteration number less the first's is this,
	// for each of Loops. It is nil where it is not known to be fixed.
	Distances []*poly.Poly
	Why       Reason // set if nothing at all is known
}

// Dependence relates two accesses that lie in scope. It sets the domain of one
// beside a renamed copy of the other's, and solves for their addresses to meet.
func (n *Analysis) Dependence(first, second ir.Value, scope flow.Loop) Dependence {
	result, _ := n.meet(first, second, scope)
	return result
}

// meet also returns what is known of every meeting.
func (n *Analysis) meet(first, second ir.Value, scope flow.Loop) (result Dependence, known poly.Facts) {
	result.Loops = n.commonLoops(first, second, scope)
	result.Distances = make([]*poly.Poly, len(result.Loops))
	x, whyX := n.access(first)
	y, whyY := n.access(second)
	switch {
	case whyX != "" || whyY != "":
		result.Why = max(whyX, whyY)
	case !n.scev.M.MayAlias(n.scev.M.Of(first), n.scev.M.Of(second), scope, n.f.Op(first) == ir.OpStore || n.f.Op(second) == ir.OpStore):
		result.Never = true
	case x.origin != y.origin:
		result.Why = MayAlias
	case n.varies(x.origin, scope):
		result.Why = VaryingAddress
	default:
		enough := n.meter.Run(questionFuel, func() {
			m := n.newMeeting(x, y, scope)
			m.solve(&result)
			known = m.facts
		})
		if !enough && result.Why != "" {
			result.Why = TooComplex
		}
	}
	return result, known
}

func (n *Analysis) commonLoops(first, second ir.Value, scope flow.Loop) []flow.Loop {
	return n.around(n.g.Header(n.g.CommonLoop(n.g.LoopOfValue(first), n.g.LoopOfValue(second))), scope)
}

// A meeting is the problem of an execution of x and one of y touching the same byte.
type meeting struct {
	*Analysis
	x, y    access
	scope   flow.Loop
	renamed []*poly.Atom // y's variables that need not have the values that x saw
	vars    []*poly.Atom // all that vary in the scope, on either side
	facts   poly.Facts
	zeros   []poly.Poly // shown to be 0 at every meeting
}

func (n *Analysis) newMeeting(x, y access, scope flow.Loop) *meeting {
	m := &meeting{Analysis: n, x: x, y: y, scope: scope, renamed: n.varying(y, scope), vars: n.varying(x, scope)}
	theirs := y.context()
	for _, v := range m.renamed {
		theirs, m.vars = theirs.Substitute(v, v.Twin().Poly()), append(m.vars, v.Twin())
	}
	m.facts = x.context().With(theirs...)
	return m
}

// varying returns the variables of a that can change within one run of scope.
func (n *Analysis) varying(a access, scope flow.Loop) []*poly.Atom {
	all := a.known.AppendVariables(a.inside.AppendVariables(a.beyond.AppendVariables(nil)))
	return append(n.iterations(n.around(a.block, scope)), n.data(all, scope)...)
}

// less returns what y makes of one polynomial less what x makes of another.
func (m *meeting) less(ofY, ofX poly.Poly) poly.Poly {
	for _, v := range m.renamed {
		ofY = ofY.Substitute(v, v.Twin().Poly())
	}
	return ofY.Sub(ofX)
}

func (m *meeting) solve(result *Dependence) {
	gap, ok := m.gap()
	if !ok {
		result.Why = MayWrap
		return
	}
	m.require(gap, apint.Interval{Lo: m.y.size.Neg().Plus(1), Hi: m.x.size.Plus(-1)})
	if result.Never = m.facts.Impossible(); result.Never {
		return
	}
	for progress := true; progress; {
		progress = false
		for i, k := range m.iterations(result.Loops) {
			if result.Distances[i] != nil {
				continue
			}
			if distance, ok := m.distance(k); ok {
				result.Distances[i], progress = &distance, true
			}
		}
	}
	result.Never = m.facts.Impossible()
	if !result.Never && !slices.ContainsFunc(result.Distances, func(d *poly.Poly) bool { return d != nil }) {
		result.Why = NoDistance
		if len(m.data(gap.AppendVariables(nil), m.scope)) > 0 {
			result.Why = VaryingAddress
		}
	}
}

// require adds the fact that p lies in an interval. A product with a runtime
// stride is beyond linear reasoning, so it first splits p as number*length + rest.
// If p - rest is smaller in magnitude than the length, of which it is a
// multiple, it is 0: the rows are the same, and the rest lies in the interval.
func (m *meeting) require(p poly.Poly, within apint.Interval) {
	for _, d := range divisions(p, m.vars) {
		if d.length.Degree() == 0 {
			continue
		}
		for _, d := range d.nearby() {
			if m.shorter(poly.Const(within.Hi).Sub(d.rest), d.length) && m.shorter(d.rest.Sub(poly.Const(within.Lo)), d.length) {
				m.require(d.number, apint.Interval{})
				m.require(d.rest, within)
				return
			}
		}
	}
	m.facts = m.facts.With(poly.Within(p, within)...)
	if unit := p.Content(); p.Integral() && within.Hi.Less(unit) && within.Lo.Neg().Less(unit) {
		m.zeros = append(m.zeros, p.Over(unit))
	}
}

// shorter reports whether p is shown to be less than the magnitude of length.
func (m *meeting) shorter(p, length poly.Poly) bool {
	return m.facts.Implies(poly.Below(p, length)) ||
		m.facts.Implies(poly.Below(p, poly.Const(length.Content()))) && m.facts.Implies(poly.Differ(length, poly.Poly{}))
}

// distance finds a formula for y's iteration number less x's, and adds it to the facts.
func (m *meeting) distance(k *poly.Atom) (poly.Poly, bool) {
	ahead := k.Twin().Poly().Sub(k.Poly())
	c, found := m.facts.Range(ahead).Point()
	distance := poly.Const(c)
	for _, zero := range m.zeros {
		for _, candidate := range []poly.Poly{ahead.Sub(zero), ahead.Add(zero)} {
			if !found && !candidate.Mentions(m.vars...) {
				distance, found = candidate, true
			}
		}
	}
	if found {
		m.facts = m.facts.With(poly.Equal(ahead, distance)...)
		for i, zero := range m.zeros {
			m.zeros[i] = zero.Substitute(k.Twin(), k.Poly().Add(distance))
		}
	}
	return distance, found
}

package count

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
)

// A rule finds the first iteration in which a test fails, or an iteration by which it has. It is a pure function of the
// test and of what is known, and gives the zero limit for a test that is not of its shape. The test runs in every
// iteration that goes round, compares integers, and has a side that varies on the left if there is one.
type rule struct {
	name  string
	solve func(*counter, test) limit
}

// affineRules are those for counters with a fixed step. Other rules restate a test and hand it to these.
func affineRules() [8]rule {
	return [...]rule{
		{"invariant", (*counter).solveInvariant},
		{"extended", (*counter).solveExtended},
		{"unit-step", (*counter).solveUnitStep},
		{"equality", (*counter).solveEquality},
		{"checked", (*counter).solveChecked},
		{"quotient", (*counter).solveQuotient},
		{"meeting", (*counter).solveMeeting},
		{"ordered", (*counter).solveOrdered},
	}
}

// countingRules are tried in order after the affine ones, until a count is sure.
func countingRules() []rule {
	return []rule{
		{"polynomial", (*counter).solveConstant},
		{"geometric", (*counter).solveGeometric},
		{"square", (*counter).solveSquare},
		{"clamped", (*counter).solveClamped},
		{"peeled", (*counter).solvePeeled},
	}
}

// boundingRules are tried in order on a test without a sure count, until one gives a bound.
func boundingRules() []rule {
	return []rule{
		{"euclid", (*counter).boundEuclid},
		{"factoring", (*counter).boundFactoring},
		{"closing", (*counter).boundClosing},
	}
}

// A rankingRule bounds a loop that has no count by a measure that falls; see ranker. Each takes the tests that those before
// it left.
type rankingRule struct {
	name  string
	bound func(*ranker)
}

func rankingRules() []rankingRule {
	return []rankingRule{
		{"halving", (*ranker).boundHalving},
		{"doubling", (*ranker).boundDoubling},
		{"carrying", (*ranker).boundCarrying},
		{"falling", (*ranker).boundFalling},
		{"merging", (*ranker).boundMerging},
		{"capped", (*ranker).boundCapped},
		{"sifting", (*ranker).boundSifting},
		{"cursor", (*ranker).boundCursor},
		{"phases", (*ranker).boundPhases},
	}
}

// A loopRule bounds a loop that has no count by something other than one test. All are tried.
type loopRule struct {
	name  string
	bound func(*counter, flow.Loop) []limit
}

func loopRules() []loopRule {
	return []loopRule{
		{"objects", (*counter).objectBounds},
	}
}

// A lastRule bounds a loop of which nothing else says more than its types do. The first that answers is taken.
type lastRule struct {
	name  string
	bound func(*counter, flow.Loop, *Solution) limit
}

func lastRules() []lastRule {
	return []lastRule{
		{"settling", (*counter).boundSettling},
		{"walks", (*counter).boundWalks},
	}
}

// solvePrepared applies the table to a test.
func (cn *counter) solvePrepared(t test) limit {
	result := cn.solveAffine(t)
	if result.sure() || result.never || cn.X.DefinedBefore(t.Left, t.loop) ||
		result.ends && result.count != expr.None && len(cn.G.Exits(t.loop)) == 1 {
		return result
	}
	for _, r := range countingRules() {
		if other := r.solve(cn, t); other.sure() || other.never || other.count != expr.None && result.count == expr.None {
			if result, result.by = other, r.name; result.sure() || result.never {
				return result
			}
		}
	}
	if result.why == "" {
		result.why = cn.obstacle(t)
	}
	for _, r := range boundingRules() {
		if result.bound != expr.None {
			break
		}
		if other := r.solve(cn, t); other.bound != expr.None {
			// Beside a count, the cap speaks of that count.
			if result.bound, result.boundRule, result.boundBy = other.bound, other.boundRule, r.name; other.capped && result.count == expr.None {
				result.capAt(other.most)
			}
		}
	}
	return result
}

// solveAffine gives the answer of the first affine rule that has anything to say.
func (cn *counter) solveAffine(t test) limit {
	for _, r := range affineRules() {
		if result := r.solve(cn, t); result.count != expr.None || result.never || result.why != "" {
			result.by = r.name
			return result
		}
	}
	return limit{}
}

func (cn *counter) boundLoop(l flow.Loop) (limits []limit) {
	for _, r := range loopRules() {
		for _, t := range r.bound(cn, l) {
			t.boundBy = r.name
			limits = append(limits, t)
		}
	}
	return limits
}

func (cn *counter) boundAtLast(l flow.Loop, s *Solution) []limit {
	for _, r := range lastRules() {
		if t := r.bound(cn, l, s); t.bound != expr.None {
			t.boundBy = r.name
			return []limit{t}
		}
	}
	return nil
}

// Rules returns the name of every row of the table.
func Rules() (names []string) {
	affine := affineRules()
	for _, r := range slices.Concat(affine[:], countingRules(), boundingRules()) {
		names = append(names, r.name)
	}
	for _, r := range rankingRules() {
		names = append(names, r.name)
	}
	for _, r := range loopRules() {
		names = append(names, r.name)
	}
	for _, r := range lastRules() {
		names = append(names, r.name)
	}
	return append(names, scanRow, wordsRow)
}

// Used reports whether the rule of that name gave a count or a bound.
func (s *Solution) Used(name string) bool {
	return slices.ContainsFunc(append(slices.Concat(s.limits...), s.extra...), func(t limit) bool {
		return t.by == name && t.count != expr.None || t.boundBy == name && t.bound != expr.None
	})
}

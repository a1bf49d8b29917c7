package indvars

import (
	"strconv"
	"strings"

	"scevscript/engine/internal/flow"
)

// A change is one kind of edit. A loop's remark takes its code from the first kind that it had.
type change uint8

const (
	deletedLoop change = iota
	removedBackedge
	convertedFloat
	removedExit
	widenedVariable
	removedExtension
	replacedExitValue
	mergedVariable
	foldedComparison
	foldedOperation
	hoistedTest
	rewrittenTest
	strengthenedFlags
	numChanges
)

// describe returns c's code, and its words around a number and a plural ending.
func (c change) describe() (code, verb, noun string) {
	text := [numChanges][3]string{
		deletedLoop:       {"deleted", "deleted the loop, which ends and has no effect", ""},
		removedBackedge:   {"runs-once", "removed the backedge, which is never taken", ""},
		convertedFloat:    {"float-counter", "converted", "floating-point counter"},
		removedExit:       {"exit-removed", "removed", "untaken exit"},
		widenedVariable:   {"widened", "widened", "variable"},
		removedExtension:  {"extension-removed", "removed", "extension"},
		replacedExitValue: {"exit-value", "replaced", "exit value"},
		mergedVariable:    {"merged", "merged", "duplicate variable"},
		foldedComparison:  {"comparison-folded", "folded", "comparison"},
		foldedOperation:   {"operation-folded", "simplified", "operation"},
		hoistedTest:       {"invariant-test", "hoisted", "exit test"},
		rewrittenTest:     {"exit-test", "rewrote", "exit test"},
		strengthenedFlags: {"no-wrap", "added no-wrap flags to", "instruction"},
	}[c]
	return text[0], text[1], text[2]
}

// A reason is why something was left as it was.
type reason uint8

const (
	irregularShape reason = iota
	mayRound
	mayNotEnd
	variableMayWrap
	costlyExitValue
	costlyLimit
	numReasons
)

func (r reason) describe() (code, message string) {
	text := [numReasons][2]string{
		irregularShape:  {"not-simple", "a computed jump or an exception pad keeps it from having a preheader, one latch and its own exit blocks"},
		mayRound:        {"float-inexact", "kept a floating-point counter that may go beyond the integers that its type holds exactly"},
		mayNotEnd:       {"may-not-end", "kept the loop, which has no effect but may not end"},
		variableMayWrap: {"may-wrap", "kept an extension of a value that may wrap, or that depends on more than counters"},
		costlyExitValue: {"costly-exit-value", "kept an exit value whose closed form the cost rule refused"},
		costlyLimit:     {"costly-limit", "kept an exit test whose limit is costly or could be met too early"},
	}[r]
	return text[0], text[1]
}

// A report is what happened to one loop.
type report struct {
	changes  [numChanges]int32
	declined [numReasons]bool
}

// allows asks whether a change may be made to l; a bisection may refuse.
func (s *simplifier) allows(l flow.Loop, c change) bool {
	if s.unit.Gate == nil {
		return true
	}
	code, _, _ := c.describe()
	return s.unit.Allow(s.g.Header(l), code)
}

func (s *simplifier) count(l flow.Loop, c change) { s.state[l].changes[c]++ }

func (s *simplifier) decline(l flow.Loop, r reason) { s.state[l].declined[r] = true }

// remark leaves one remark on all the changes to l and one for each reason. If there is neither, it
// says whether the loop's count is what was missing.
func (s *simplifier) remark(l flow.Loop) {
	u, header, r := s.unit, s.g.Header(l), &s.state[l].report
	if code, message := r.summary(); code != "" {
		u.Changed(header, code, func() string { return message })
	}
	for why, declined := range r.declined {
		if code, message := reason(why).describe(); declined && r.changes[deletedLoop] == 0 {
			u.Declined(header, code, func() string { return message })
		}
	}
	switch why := s.a.StrictCount(l).Why; {
	case *r != report{}:
	case why != "":
		u.Declined(header, "no-count", func() string { return "found nothing to simplify without a trip count (" + string(why) + ")" })
	default:
		u.Declined(header, "nothing-to-do", func() string { return "found nothing to simplify" })
	}
}

func (r *report) summary() (code, message string) {
	var phrases []string
	for c, n := range r.changes {
		if n == 0 {
			continue
		}
		own, phrase, noun := change(c).describe()
		if noun != "" {
			phrase += " " + strconv.Itoa(int(n)) + " " + noun
			if n > 1 {
				phrase += "s"
			}
		}
		if phrases = append(phrases, phrase); code == "" {
			code = own
		}
	}
	return code, strings.Join(phrases, "; ")
}

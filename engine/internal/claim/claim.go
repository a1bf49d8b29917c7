// Package claim writes down what the analysis says about a function as plain statements, for package check to test
// by running and for package smt to prove. A claim records no reasoning, so neither of them can lean on the rule that
// made it.
//
// Every claim speaks of executions without undefined behaviour.
package claim

import (
	"fmt"
	"strings"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/scev"
	"scevscript/engine/internal/scev/paths"
)

// Kind says which fields of a Claim matter, and what they state.
type Kind uint8

// The kinds. Below, k is the number of backedges that Loop has taken since it was entered.
const (
	// Count: when Loop is left, and all of Given are true, k equals Expr, which is not poison. If k is 0, here and in an
	// exit value, the leaves that Divisors gives are read as frozen: a step that is never taken need not have a value.
	Count Kind = iota
	// Maximum: when Loop is left, k is at most Expr, which is poison only if k is 0. If Strict, it holds all along.
	Maximum
	// ExitCount: when Loop is left, Expr is poison or at least k, and no more than k if the way out is Exit.
	ExitCount
	// ExitMaximum: when Loop is left, Expr is poison or at least k.
	ExitMaximum
	// ExitPasses: when Loop is left from a block that Exit's block dominates and is not, Expr is poison or above k.
	ExitPasses
	// NeverTaken: Loop is not left by Exit.
	NeverTaken
	// Ends: Loop does not take its backedge for ever.
	Ends
	// TripMultiple: when Loop is left, the constant Expr divides k+1.
	TripMultiple
	// ExitValue: when Loop is left, by Exit if that is set, from where Value is defined, Value is poison or equals Expr.
	// Here and in the next kind, zero times poison is zero.
	ExitValue
	// Value: just before At, Value is poison or equals Expr, after an extension as Signed says if Expr is wider.
	Value
	// Range: just before At, Expr is poison or lies in Range.
	Range
	// NoWrap: just before At, Expr is poison or is computed without the wrapping that Flags rule out.
	NoWrap
	// Relation: just before At, Expr or Other is poison, or Pred holds between them.
	Relation
	// Descent: in each iteration of Loop that takes a backedge, the measure is poison or is not negative, and has fallen
	// since the iteration before as much as Descent says.
	Descent
)

// String returns the kind's name for users.
func (k Kind) String() string {
	return [...]string{
		"count", "maximum", "exit-count", "exit-maximum", "exit-passes", "never-taken", "ends", "trip-multiple", "exit-value",
		"value", "range", "no-wrap", "relation", "descent",
	}[k]
}

// A Claim is one statement of the analysis.
type Claim struct {
	Kind        Kind
	Strict      bool
	Signed      bool
	Pred        ir.Predicate
	Flags       scev.Flags
	Loop        flow.Loop
	Exit        flow.Edge
	Value, At   ir.Value
	Expr, Other expr.Expr
	Given       []expr.Expr
	Range       apint.Range
	Descent     *paths.Descent
	Query       string // the question that it answers, where the kind does not tell
}

// A Set holds claims about one function.
type Set struct {
	F      *ir.Func
	G      *flow.Graph
	X      *expr.Arena
	Claims []Claim
	// Assumed are conditions on the parameters, which all callers meet. The claims say nothing of other calls.
	Assumed []expr.Expr
	// Called says that they also rest on the objects that the callers pass, and so of none that a test makes up.
	Called bool
}

// With returns a set of other claims about the same function.
func (s *Set) With(claims ...Claim) *Set { return &Set{s.F, s.G, s.X, claims, s.Assumed, s.Called} }

// Divisors returns the leaves that e divides by, alone or as part of a divisor.
func (s *Set) Divisors(e expr.Expr) (leaves []expr.Expr) {
	x := s.X
	x.Any(e, func(part expr.Expr) bool {
		return x.Kind(part) == expr.UDiv && x.Any(x.Arg(part, 1), func(leaf expr.Expr) bool {
			if x.Kind(leaf).IsLeaf() {
				leaves = append(leaves, leaf)
			}
			return false
		})
	})
	return leaves
}

// Covers reports whether an ExitValue claim speaks of leaving by an edge.
func (s *Set) Covers(c *Claim, exit flow.Edge) bool {
	return (c.Exit == flow.Edge{} || c.Exit == exit) && s.G.DefDominates(c.Value, s.F.Terminator(exit.From))
}

// Describe states a claim in words.
func (s *Set) Describe(c *Claim) string {
	text := s.statement(c)
	if c.Query != "" {
		text += " (from " + c.Query + ")"
	}
	return text
}

func (s *Set) statement(c *Claim) string {
	loop, e := s.F.BlockRef(s.G.Header(c.Loop)), s.text(c.Expr)
	switch c.Kind {
	case Count:
		return fmt.Sprintf("%s takes %s backedges%s", loop, e, s.conditions(c.Given))
	case Maximum:
		return fmt.Sprintf("%s takes at most %s backedges", loop, s.unsigned(c.Expr))
	case ExitCount:
		return fmt.Sprintf("%s is left%s after %s backedges, unless sooner", loop, s.way(c.Exit), e)
	case ExitMaximum:
		return fmt.Sprintf("%s is left%s within %s backedges, unless sooner", loop, s.way(c.Exit), s.unsigned(c.Expr))
	case ExitPasses:
		return fmt.Sprintf("at most %s iterations of %s get past the exit%s", s.unsigned(c.Expr), loop, s.way(c.Exit))
	case NeverTaken:
		return fmt.Sprintf("%s is never left%s", loop, s.way(c.Exit))
	case Descent:
		return "whenever " + loop + " repeats, " + s.descent(c.Descent)
	case Ends:
		return loop + " ends"
	case TripMultiple:
		return fmt.Sprintf("the trips of %s are a multiple of %s", loop, e)
	case ExitValue:
		return fmt.Sprintf("%s leaves %s%s as %s", s.F.Ref(c.Value), loop, s.way(c.Exit), e)
	case Value:
		return fmt.Sprintf("%s is %s%s", irtext.Operand(s.F, c.Value), e, s.place(c.At))
	case Range:
		return fmt.Sprintf("%s is in [%v, %v] unsigned and [%v, %v] signed%s", e, c.Range.U.Lo, c.Range.U.Hi, c.Range.S.Lo, c.Range.S.Hi, s.place(c.At))
	case NoWrap:
		return fmt.Sprintf("%s %s is %s%s", s.F.Module.Types.String(s.X.Type(c.Expr)), e, flagName(c.Flags), s.place(c.At))
	default:
		return fmt.Sprintf("%s %v %s%s", e, c.Pred, s.text(c.Other), s.place(c.At))
	}
}

func flagName(flag scev.Flags) string {
	if flag == scev.NoUnderflow {
		return "free of unsigned underflow"
	}
	return flag.Names()[0]
}

func (s *Set) text(e expr.Expr) string {
	if e == expr.None {
		return ""
	}
	return s.X.String(e)
}

func (s *Set) unsigned(e expr.Expr) string {
	if n, ok := s.X.Unsigned(e); ok {
		return n.String()
	}
	return s.text(e)
}

func (s *Set) conditions(given []expr.Expr) string {
	var text strings.Builder
	for i, condition := range given {
		text.WriteString([]string{" if ", " and "}[min(i, 1)] + s.text(condition))
	}
	return text.String()
}

func (s *Set) way(exit flow.Edge) string {
	if exit.From == 0 {
		return ""
	}
	return fmt.Sprintf(" from %s to %s", s.F.BlockRef(exit.From), s.F.BlockRef(exit.To))
}

func (s *Set) place(at ir.Value) string {
	b := s.F.BlockOf(at)
	switch {
	case at == s.F.FirstNonPhi(b):
		return " in " + s.F.BlockRef(b)
	case s.F.Type(s.F.Prev(at)) != ir.Void:
		return " after " + s.F.Ref(s.F.Prev(at))
	}
	return fmt.Sprintf(" at a %v in %s", s.F.Op(at), s.F.BlockRef(b))
}

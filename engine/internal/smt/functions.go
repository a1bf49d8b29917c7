package smt

import (
	"fmt"
	"strings"

	"scevscript/engine/internal/apint"
)

// Uninterpreted functions stand for what two programs need only agree on, such as a sum of floats or what a call does.
// What is proved of all interpretations holds for the real one.

// An argument is a term in a form that is the same for equal values.
type argument struct{ text, sort string }

// A token is a number that is only ever compared for equality, such as a state of memory.
type token = number

const tokenBits = 32

func (s *script) logic() string { return s.spelled("ALL", "QF_UFBV") }

func (s *script) wordSort(bits int) string {
	return s.spelled("Int", fmt.Sprintf("(_ BitVec %d)", bits))
}

func (s *script) wordArgument(n number, bits int, signed bool) argument {
	if !s.bitVectors {
		n = s.wrap(n, bits, signed)
	}
	return argument{s.in(bits, n), s.wordSort(bits)}
}

func (s *script) tokenArgument(t token) argument {
	return argument{s.in(tokenBits, t), s.wordSort(tokenBits)}
}

func truthArgument(f formula) argument { return argument{string(f), "Bool"} }

// application names a function's result, and reports whether that is new. Equal names and sorts make one function.
func (s *script) application(name, sort string, args []argument) (result string, isNew bool) {
	var sorts, texts []string
	for _, arg := range args {
		sorts, texts = append(sorts, arg.sort), append(texts, arg.text)
	}
	signature := fmt.Sprintf("(%s) %s", strings.Join(sorts, " "), sort)
	function, known := s.names[name+signature]
	if !known {
		function = s.nextName()
		s.names[name+signature] = function
		s.entries = append(s.entries, fmt.Sprintf("(declare-fun %s %s) ; %.80s", function, signature, comment(name)))
	}
	if len(args) == 0 {
		return function, !known
	}
	entries := len(s.entries)
	result = s.define(sort, "("+function+" "+strings.Join(texts, " ")+")")
	return result, len(s.entries) > entries
}

// applied returns the word that a function gives.
func (s *script) applied(name string, bits int, signed bool, args ...argument) number {
	text, isNew := s.application(fmt.Sprint(name, " ", bits, signed), s.wordSort(bits), args)
	if s.bitVectors {
		return s.fromBits(text, bits, signed)
	}
	bounds := apint.Domain(bits, signed)
	if isNew {
		s.entries[len(s.entries)-1] += fmt.Sprintf("\n(assert (<= %s %s %v))", s.numeral(bounds.Lo, 0), text, bounds.Hi)
	}
	return number{text: text, bounds: bounds}
}

func (s *script) appliedToken(name string, args ...argument) token {
	text, _ := s.application(name, s.wordSort(tokenBits), args)
	return token{text: text, bounds: apint.Domain(tokenBits, true)}
}

func (s *script) predicate(name string, args ...argument) formula {
	text, _ := s.application(name, "Bool", args)
	return formula(text)
}

// abstract stands in for an operation on integers whose result lies within some bounds.
func (s *script) abstract(name string, bounds apint.Interval, a, b number) number {
	if bounds.Lo.Eq(bounds.Hi) {
		return literal(bounds.Lo)
	}
	s.abstracted = true
	text, _ := s.application(name, "Int", []argument{{s.in(0, a), "Int"}, {s.in(0, b), "Int"}})
	return number{text: text, bounds: bounds}
}

// honest says that n lies within its bounds, which every simplification takes for granted. It may fail to where within
// has narrowed them.
func (s *script) honest(n number) formula {
	if n.text == "" || widthOf(n.bounds) > endlessBits {
		return truth
	}
	atMost := s.spelled("<=", "bvsle")
	return s.and(s.relate(atMost, literal(n.bounds.Lo), n), s.relate(atMost, n, literal(n.bounds.Hi)))
}

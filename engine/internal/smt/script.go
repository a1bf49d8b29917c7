package smt

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A formula is SMT-LIB text of sort Bool.
type formula string

const (
	truth     formula = "true"
	falsehood formula = "false"
)

// A script is a growing list of named terms, in one of the two theories. A query copies just those that it needs.
type script struct {
	bitVectors bool
	linear     bool     // among the integers, products and quotients of two unknowns are uninterpreted
	abstracted bool     // that has happened
	entries    []string // entry i declares or defines the name t<i>
	names      map[string]string
	loose      map[int]bool // entries that stand for an operation which the theory lacks
}

func newScript(bitVectors bool) *script {
	return &script{bitVectors: bitVectors, names: map[string]string{}, loose: map[int]bool{}}
}

func (s *script) nextName() string { return "t" + strconv.Itoa(len(s.entries)) }

// define names a term, once.
func (s *script) define(sort, text string) string {
	if !strings.HasPrefix(text, "(") {
		return text
	}
	name, known := s.names[text]
	if !known {
		name = s.nextName()
		s.names[text] = name
		s.entries = append(s.entries, fmt.Sprintf("(define-fun %s () %s %s)", name, sort, text))
	}
	return name
}

func (s *script) declare(sort, meaning string) string {
	name := s.nextName()
	s.entries = append(s.entries, fmt.Sprintf("(declare-const %s %s) ; %s", name, sort, comment(meaning)))
	return name
}

// comment keeps text on one line.
func comment(text string) string { return strings.Join(strings.Fields(text), " ") }

func (s *script) unknownTruth(meaning string) formula { return formula(s.declare("Bool", meaning)) }

func (s *script) formula(format string, args ...any) formula {
	return formula(s.define("Bool", fmt.Sprintf(format, args...)))
}

func (s *script) not(f formula) formula {
	switch f {
	case truth:
		return falsehood
	case falsehood:
		return truth
	}
	return s.formula("(not %s)", f)
}

func (s *script) and(fs ...formula) formula { return s.connect("and", truth, fs) }

func (s *script) or(fs ...formula) formula { return s.connect("or", falsehood, fs) }

func (s *script) implies(given, then formula) formula {
	if given == then {
		return truth
	}
	return s.or(s.not(given), then)
}

func (s *script) iff(a, b formula) formula { return s.and(s.implies(a, b), s.implies(b, a)) }

func (s *script) connect(op string, neutral formula, fs []formula) formula {
	var kept []string
	for _, f := range fs {
		if f == s.not(neutral) {
			return f
		}
		if f != neutral && !slices.Contains(kept, string(f)) {
			kept = append(kept, string(f))
		}
	}
	switch len(kept) {
	case 0:
		return neutral
	case 1:
		return formula(kept[0])
	}
	return s.formula("(%s %s)", op, strings.Join(kept, " "))
}

func (s *script) either(condition, then, otherwise formula) formula {
	switch {
	case then == otherwise || condition == truth:
		return then
	case condition == falsehood:
		return otherwise
	}
	return s.formula("(ite %s %s %s)", condition, then, otherwise)
}

func onlyIf(wanted bool, f func() formula) formula {
	if wanted {
		return f()
	}
	return falsehood
}

// A cone is the set of entries that some terms depend on.
type cone map[int]bool

func entryOf(word string) (int, bool) {
	digits, ok := strings.CutPrefix(word, "t")
	i, err := strconv.Atoi(digits)
	return i, ok && err == nil
}

func (c cone) has(name string) bool {
	i, ok := entryOf(name)
	return ok && c[i]
}

func (s *script) extend(c cone, text string) {
	for pending := []string{text}; len(pending) > 0; {
		text, pending = pending[len(pending)-1], pending[:len(pending)-1]
		text, _, _ = strings.Cut(text, ";")
		for _, word := range strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == '(' || r == ')' }) {
			if i, ok := entryOf(word); ok && !c[i] {
				c[i] = true
				pending = append(pending, s.entries[i])
			}
		}
	}
}

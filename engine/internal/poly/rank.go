package poly

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A Rank places an order of growth among the others, when all its variables grow
// together: O(w*h) ranks with O(n^2). The zero Rank is that of O(1).
type Rank struct {
	exponential int // factors such as 2^n
	halves      int // twice the degree, so that a square root counts 1
	logarithms  int
}

// Linear returns the rank of O(n).
func Linear() Rank { return Rank{halves: 2} }

// Compare returns a negative number if r grows more slowly than s, and a positive one if faster.
func (r Rank) Compare(s Rank) int {
	return cmp.Or(r.exponential-s.exponential, r.halves-s.halves, r.logarithms-s.logarithms)
}

// Degree returns the power of n in r, and whether r has an exponential factor.
func (r Rank) Degree() (degree float64, exponential bool) {
	return float64(r.halves) / 2, r.exponential > 0
}

func (r Rank) times(s Rank) Rank {
	return Rank{r.exponential + s.exponential, r.halves + s.halves, r.logarithms + s.logarithms}
}

func (r Rank) root() Rank { return Rank{r.exponential, (r.halves + 1) / 2, r.logarithms} }

func (r Rank) logarithm() Rank {
	switch {
	case r.exponential > 0:
		return Linear()
	case r == Rank{}:
		return r
	}
	return Rank{logarithms: 1}
}

func (r Rank) max(s Rank) Rank {
	if r.Compare(s) < 0 {
		return s
	}
	return r
}

func (r Rank) min(s Rank) Rank {
	if r.Compare(s) > 0 {
		return s
	}
	return r
}

// maxOrderText bounds the work of ParseRank.
const maxOrderText = 1 << 12

// ParseRank reads an order of growth as [Order] writes it, such as "O(n*log(n) + m)".
func ParseRank(text string) (Rank, error) {
	inside, ok := argumentOf("O", strings.TrimSpace(text))
	rank, err := Rank{}, errors.New("it must be written as O(...)")
	if len(text) > maxOrderText {
		return Rank{}, errors.New("the order of growth is too long")
	} else if ok {
		rank, err = parseSum(inside)
	}
	if err != nil {
		return Rank{}, fmt.Errorf("%q is not an order of growth such as O(n*log(n)): %w", text, err)
	}
	return rank, nil
}

// argumentOf returns x if text is name(x).
func argumentOf(name, text string) (string, bool) {
	inside, opens := strings.CutPrefix(text, name+"(")
	inside, closes := strings.CutSuffix(inside, ")")
	return inside, opens && closes && splitOutside(inside, ',') != nil
}

// splitOutside splits text at a separator that no bracket encloses. It returns nil
// if the brackets do not match. An operator that begins a part, as in *count, belongs to it.
func splitOutside(text string, separator byte) []string {
	var parts []string
	depth, start := 0, 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			if depth--; depth < 0 {
				return nil
			}
		case c == separator && depth == 0 && strings.Trim(text[start:i], " *") != "" && !strings.HasPrefix(text[i:], "->"):
			parts, start = append(parts, strings.TrimSpace(text[start:i])), i+1
		}
	}
	if depth != 0 {
		return nil
	}
	return append(parts, strings.TrimSpace(text[start:]))
}

func parseSum(text string) (Rank, error) {
	for _, operator := range []struct {
		symbol  byte
		combine func(Rank, Rank) Rank
	}{{'+', Rank.max}, {'-', Rank.max}, {'*', Rank.times}, {'/', func(r, _ Rank) Rank { return r }}} {
		if parts := splitOutside(text, operator.symbol); len(parts) > 1 {
			return parseAll(parts, operator.combine)
		}
	}
	if parts := splitOutside(text, '^'); len(parts) == 2 {
		return parsePower(parts[0], parts[1])
	}
	return parseFactor(strings.TrimSpace(text))
}

func parseAll(parts []string, combine func(Rank, Rank) Rank) (Rank, error) {
	result, err := parseSum(parts[0])
	for _, part := range parts[1:] {
		rank, failed := parseSum(part)
		result, err = combine(result, rank), cmp.Or(err, failed)
	}
	return result, err
}

func parsePower(base, exponent string) (Rank, error) {
	rank, err := parseSum(base)
	if n, failed := strconv.ParseUint(exponent, 10, 8); failed == nil {
		return Rank{rank.exponential * int(n), rank.halves * int(n), rank.logarithms * int(n)}, err
	}
	if grows, failed := parseSum(exponent); failed != nil || grows == (Rank{}) {
		return Rank{}, fmt.Errorf("the exponent %q is neither a small whole number nor a size", exponent)
	}
	return Rank{exponential: 1}, err
}

func parseFactor(text string) (Rank, error) {
	if inside, ok := argumentOf("", text); ok {
		return parseSum(inside)
	}
	for _, name := range []string{"log", "sqrt", "floor", "ceil", "max", "min"} {
		inside, ok := argumentOf(name, text)
		if !ok {
			continue
		}
		if name == "min" {
			return parseAll(splitOutside(inside, ','), Rank.min)
		}
		rank, err := parseAll(splitOutside(inside, ','), Rank.max)
		switch name {
		case "log":
			rank = rank.logarithm()
		case "sqrt":
			rank = rank.root()
		}
		return rank, err
	}
	switch words := splitOutside(text, ' '); {
	case text == "":
		return Rank{}, errors.New("an operand is missing")
	case len(words) != 1:
		return Rank{}, fmt.Errorf("%q lacks an operator", text)
	case strings.Trim(text, "0123456789.") == "":
		return Rank{}, nil
	}
	return Linear(), nil
}

package smt

import (
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"scevscript/engine/internal/apint"
)

// A session puts a series of questions to one run of the solver. Each is asked under all that was assumed before it.
type session struct {
	*script
	cone      cone
	commands  strings.Builder
	questions int
}

// An answer is "sat", with the values that were asked for, or "unsat", or anything else if the solver gave up.
type answer struct {
	verdict string
	values  map[string]apint.Int // by name; 0 or 1 for a formula
}

func (s *script) newSession() *session { return &session{script: s, cone: cone{}} }

func (q *session) assume(fs ...formula) {
	for _, f := range fs {
		if f != truth {
			q.extend(q.cone, string(f))
			fmt.Fprintf(&q.commands, "(assert %s)\n", f)
		}
	}
}

// ask asks whether some formulas can all hold, and if so for the values of some terms. The solver's work is limited in
// its own units and not in seconds, so that a busy machine gets the same answers.
func (q *session) ask(work int, given []formula, wanted ...string) {
	q.commands.WriteString("(push)\n")
	q.assume(given...)
	fmt.Fprintf(&q.commands, "(set-option :rlimit %d)\n%s\n(set-option :rlimit 0)\n", work, q.spelled("(check-sat)", "(check-sat-using qfufbv)"))
	if wanted = slices.DeleteFunc(wanted, func(text string) bool { _, named := entryOf(text); return !named }); len(wanted) > 0 {
		q.extend(q.cone, strings.Join(wanted, " "))
		fmt.Fprintf(&q.commands, "(get-value (%s))\n", strings.Join(wanted, " "))
	}
	q.commands.WriteString("(echo \"" + endOfAnswer + "\")\n(pop)\n") // so that a failed pop spoils the next answer
	q.questions++
}

const endOfAnswer = "end-of-answer"

var valuePattern = regexp.MustCompile(`\((t\d+)\s+(true|false|#[xb][0-9a-f]+|\d+|\(-\s+\d+\))\)`)

func (q *session) run(solve Solver) ([]answer, error) {
	answers := make([]answer, q.questions)
	if q.questions == 0 {
		return answers, nil
	}
	var text strings.Builder
	for _, i := range slices.Sorted(maps.Keys(q.cone)) {
		text.WriteString(q.entries[i] + "\n")
	}
	out, err := solve(text.String() + q.commands.String())
	for i, reply := range strings.Split(out, endOfAnswer) {
		verdict, rest, _ := strings.Cut(strings.TrimLeft(reply, "\"\r\n"), "\n")
		if strings.HasPrefix(verdict, "(error") {
			if strings.Contains(verdict, "canceled") || strings.Contains(verdict, "resource limit") || strings.Contains(verdict, "memory") {
				break // an assumption or a pop may have been lost with it
			}
			return answers, fmt.Errorf("the solver rejects a query: %.200s", verdict)
		}
		if i < len(answers) {
			answers[i] = answer{strings.TrimSpace(verdict), readValues(rest)}
		}
	}
	return answers, err
}

func readValues(text string) map[string]apint.Int {
	values := map[string]apint.Int{}
	spelling := strings.NewReplacer("#", "0", "(", "", ")", "", " ", "", "\n", "", "true", "1", "false", "0")
	for _, match := range valuePattern.FindAllStringSubmatch(text, -1) {
		if n, ok := new(big.Int).SetString(spelling.Replace(match[2]), 0); ok {
			values[match[1]] = apint.FromBig(n)
		}
	}
	return values
}

func (a answer) holds(f formula) bool { return f == truth || a.values[string(f)].Is(1) }

func (a answer) fails(f formula) bool {
	n, known := a.values[string(f)]
	return f == falsehood || known && n.IsZero()
}

func (a answer) number(n number, bits int) apint.Int {
	if c, ok := n.constant(); ok {
		return c.Unsigned(bits)
	}
	return a.values[n.text].Signed(widthOf(n.bounds)).Unsigned(bits)
}

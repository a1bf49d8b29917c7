package profile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A callgrindReader follows the "Callgrind Format Specification" of Valgrind's manual, which covers
// cachegrind's output too. It keeps the first event.
type callgrindReader struct {
	*Profile
	names     map[string]string // by their kind and their number, such as "fn(3)"
	positions []string          // what the numbers that begin a cost line are
	line      int               // of the last cost line, from which the next may count

	function, functionFile, file string
	callee                       string
	inCall                       bool // the next cost is that of a call
	ends                         bool // a totals line is still to come
}

func (p *Profile) readCallgrind(text string) error {
	r := callgrindReader{Profile: p, names: map[string]string{}, positions: []string{"line"}}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if err := r.read(strings.TrimSpace(line)); err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	if r.ends {
		return fmt.Errorf("line %d: callgrind's output ends early, without its totals", number)
	}
	return nil
}

func (r *callgrindReader) read(line string) error {
	if line == "" || line[0] == '#' {
		return nil
	}
	if strings.ContainsRune("0123456789+-*", rune(line[0])) {
		return r.readCost(strings.Fields(line))
	}
	at := strings.IndexAny(line, "=:")
	if at < 0 {
		return errors.New("neither a name nor a cost")
	}
	key, value := line[:at], strings.TrimSpace(line[at+1:])
	if line[at] == ':' {
		r.readHeader(key, strings.Fields(value))
		return nil
	}
	var err error
	switch key {
	case "fl":
		r.functionFile, err = r.name("fl", value)
		r.file = r.functionFile
	case "fi", "fe": // inlined code begins or ends
		r.file, err = r.name("fl", value)
	case "fn":
		r.function, err = r.name("fn", value)
		r.file = r.functionFile
	case "cfn":
		r.callee, err = r.name("fn", value)
	case "jfn":
		_, err = r.name("fn", value)
	case "cfi", "cfl", "jfi":
		_, err = r.name("fl", value)
	case "calls":
		r.inCall = true
	}
	return err
}

func (r *callgrindReader) readHeader(key string, values []string) {
	switch {
	case key == "positions":
		r.positions = values
	case key == "totals":
		r.ends = false
	case len(values) == 0:
	case key == "creator":
		r.ends = strings.HasPrefix(values[0], "callgrind")
	case key == "events" && values[0] == "Ir":
		r.Unit = "instructions"
	case key == "events":
		r.Unit = values[0]
	}
}

// name reads "text", "(n) text", which also numbers it, or "(n)".
func (r *callgrindReader) name(kind, value string) (string, error) {
	number, text, _ := strings.Cut(value, ")")
	if digits, ok := strings.CutPrefix(number, "("); !ok || strings.Trim(digits, "0123456789") != "" {
		return value, nil // which may be "(below main)"
	}
	if text = strings.TrimSpace(text); text != "" {
		r.names[kind+number] = text
	} else if text = r.names[kind+number]; text == "" {
		return "", fmt.Errorf("the name %s is not defined", value)
	}
	return text, nil
}

func (r *callgrindReader) readCost(fields []string) error {
	if r.Unit == "" || len(fields) < len(r.positions) {
		return errors.New("a cost without its event or its position")
	}
	if i := slices.Index(r.positions, "line"); i >= 0 && fields[i] != "*" {
		n, err := strconv.ParseInt(fields[i], 0, 32)
		if err != nil {
			return fmt.Errorf("%q is not a line number", fields[i])
		}
		if fields[i][0] != '+' && fields[i][0] != '-' {
			r.line = 0
		}
		r.line += int(n)
	}
	isCall := r.inCall
	r.inCall = false
	if len(fields) == len(r.positions) {
		return nil // as after a jump
	}
	cost, err := strconv.ParseUint(fields[len(r.positions)], 0, 64)
	if err != nil {
		return fmt.Errorf("%q is not a cost", fields[len(r.positions)])
	}
	function, _ := withoutContext(r.function)
	// A recursive call's cost is already that of the callee's own lines.
	if callee, again := withoutContext(r.callee); !isCall || !again && callee != function {
		frame := Frame{function, r.file, r.line}
		if r.file == "???" {
			frame = Frame{Function: function}
		}
		r.add([]Frame{frame}, float64(cost), isCall)
	}
	return nil
}

// withoutContext strips what callgrind adds to a name after an apostrophe: the depth of recursion, as in
// f'2, and the callers. A lifetime in a Rust name, as in Iter<'a>, stays.
func withoutContext(function string) (name string, recursive bool) {
	for i := 1; i < len(function)-1; i++ {
		if function[i] == '\'' && !strings.ContainsRune("<& ", rune(function[i-1])) {
			return function[:i], '0' <= function[i+1] && function[i+1] <= '9'
		}
	}
	return function, false
}

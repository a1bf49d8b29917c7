package bindings

import (
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.starlark.net/starlark"
)

func declareFormat(r *registry) {
	r.module("fmt", "Text for people and for other programs. Each function returns a string.")
	r.function(`fmt.table(rows, header = [], align = "", indent = "")`,
		"Lines up rows of values in columns. None shows as `-` and floats get three decimals. Columns of numbers align right, "+
			"unless `align` has an `l` or `r` for the column. There is no final newline.", formatTable)
	r.function("fmt.csv(rows, header = [])",
		"Rows as CSV, with no final newline. Text that a spreadsheet would run as a formula gets a leading apostrophe.", formatCSV)
	r.function("fmt.json(**fields)", "One line of JSON, with the fields in the order given.", func(c *call) (any, error) {
		if len(c.args) > 0 {
			return nil, errors.New("takes only keyword arguments")
		}
		var scratch [512]byte
		text, err := appendJSONObject(scratch[:0], c.kwargs)
		return string(text), err
	})
	function1(r, "fmt.html(x)", "Escapes a value for HTML text or a quoted attribute.", func(x starlark.Value) (string, error) {
		return escapeHTML(display(x)), nil
	})
	function1(r, "fmt.plain(x)", "Escapes control characters, so that a name from the input cannot drive the terminal.",
		func(x starlark.Value) (string, error) { return escapeControls(display(x), false), nil })
	r.function("fmt.style(x, *styles)",
		"Colours a value on a terminal, and elsewhere leaves its text alone. The styles are `bold`, `dim`, `red`, `green`, "+
			"`yellow`, `blue`, `magenta` and `cyan`.", formatStyle)
	r.function("fmt.pad(x, width)", "Pads a value with spaces on the right, or for a negative width, on the left.", formatPad)
	r.function("fmt.wrap(text, width = 80)", "Breaks each line of a text at spaces, so that it fits the width if it can.", func(c *call) (any, error) {
		text, width := "", 80
		err := c.unpack(&text, &width)
		return wrapLines(text, width), err
	})
	r.function("fmt.fixed(x, decimals = 2)", "A number with a fixed count of decimals.", formatFixed)
	r.function(`fmt.count(n, noun, plural = "")`, "A number with its noun, as in `1 loop` and `2 loops`.", formatCount)
}

func escapeHTML(text string) string {
	if !strings.ContainsAny(text, `&<>"'`) {
		return text
	}
	for _, pair := range [...][2]string{{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {`"`, "&#34;"}, {"'", "&#39;"}} {
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	return text
}

func formatCSV(c *call) (any, error) {
	var rows [][]starlark.Value
	var header []starlark.Value
	if err := c.unpack(&rows, &header); err != nil {
		return nil, err
	}
	if len(header) > 0 {
		rows = slices.Insert(rows, 0, header)
	}
	var b strings.Builder
	err := csv.NewWriter(&b).WriteAll(mapCells(rows, csvCell))
	return strings.TrimSuffix(b.String(), "\n"), err
}

func csvCell(v starlark.Value) string {
	if v == starlark.None {
		return ""
	}
	text := display(v)
	if start := strings.TrimLeft(text, " "); start != "" && strings.ContainsRune("=+-@\t\r\n", rune(start[0])) && !isNumber(v) {
		return "'" + text
	}
	return text
}

func isNumber(v starlark.Value) bool {
	_, ok := starlark.AsFloat(v)
	return ok
}

func formatStyle(c *call) (any, error) {
	var x starlark.Value
	var styles []string
	if err := c.unpack(&x, &styles); err != nil {
		return nil, err
	}
	known := map[string]string{"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "blue": "34", "magenta": "35", "cyan": "36"}
	codes := make([]string, len(styles))
	for i, style := range styles {
		if codes[i] = known[style]; codes[i] == "" {
			return nil, checkChoice("style", style, slices.Sorted(maps.Keys(known)))
		}
	}
	return c.styled(display(x), strings.Join(codes, ";")), nil
}

// styled wraps text in a terminal's graphics codes, if the host uses colour.
func (h *Host) styled(text, codes string) string {
	if !h.options.Color || codes == "" || text == "" {
		return text
	}
	return "\x1b[" + codes + "m" + text + "\x1b[0m"
}

func formatPad(c *call) (any, error) {
	var x starlark.Value
	var width int
	if err := c.unpack(&x, &width); err != nil {
		return nil, err
	}
	if width > maxColumnWidth || width < -maxColumnWidth {
		return nil, fmt.Errorf("the width is over the limit of %d", maxColumnWidth)
	}
	return pad(display(x), max(width, -width), width < 0), nil
}

func formatFixed(c *call) (any, error) {
	x, decimals := 0.0, 2
	if err := c.unpack(&x, &decimals); err != nil {
		return nil, err
	}
	if decimals < 0 || decimals > maxDecimals {
		return nil, fmt.Errorf("decimals must be from 0 to %d", maxDecimals)
	}
	return strconv.FormatFloat(x, 'f', decimals, 64), nil
}

func formatCount(c *call) (any, error) {
	var n int
	var noun, several string
	if err := c.unpack(&n, &noun, &several); err != nil {
		return nil, err
	}
	if n != 1 && several != "" {
		return strconv.Itoa(n) + " " + several, nil
	}
	return plural(n, noun), nil
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// wrapLines breaks the lines that are too long, and keeps the others as they are.
func wrapLines(text string, width int) string {
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	for i, line := range lines {
		if len(line) > width {
			lines[i] = strings.TrimSuffix(wrap(line, "", width), "\n")
		}
	}
	return strings.Join(lines, "\n")
}

package bindings

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
	"go.starlark.net/starlark"
)

func formatTable(c *call) (any, error) {
	var rows [][]starlark.Value
	var header []starlark.Value
	var align, indent string
	if err := c.unpack(&rows, &header, &align, &indent); err != nil {
		return nil, err
	}
	if strings.Trim(align, "lr") != "" {
		return nil, fmt.Errorf("align must consist of l and r, not %q", align)
	}
	if natural := naturalAlignment(rows); len(natural) > len(align) {
		align += natural[len(align):]
	}
	cells := mapCells(rows, tableCell)
	if len(header) > 0 {
		bold := func(v starlark.Value) string { return c.styled(tableCell(v), "1") }
		cells = slices.Concat(mapCells([][]starlark.Value{header}, bold), cells)
	}
	return layOutTable(cells, align, indent), nil
}

func mapCells(rows [][]starlark.Value, text func(starlark.Value) string) [][]string {
	cells := make([][]string, len(rows))
	for i, row := range rows {
		cells[i] = make([]string, len(row))
		for j, v := range row {
			cells[i][j] = text(v)
		}
	}
	return cells
}

func tableCell(v starlark.Value) string {
	switch v := v.(type) {
	case starlark.NoneType:
		return "-"
	case starlark.Float:
		return strconv.FormatFloat(float64(v), 'f', 3, 64)
	}
	return escapeControls(display(v), true)
}

// naturalAlignment has an r for each column that holds only numbers and None, and an l for others.
func naturalAlignment(rows [][]starlark.Value) string {
	var align []byte
	for _, row := range rows {
		for j, v := range row {
			if j == len(align) {
				align = append(align, 'r')
			}
			if v != starlark.None && !isNumber(v) {
				align[j] = 'l'
			}
		}
	}
	return string(align)
}

func layOutTable(cells [][]string, align, indent string) string {
	var widths []int
	for _, row := range cells {
		for j, cell := range row {
			if j == len(widths) {
				widths = append(widths, 0)
			}
			widths[j] = min(max(widths[j], visibleWidth(cell)), maxColumnWidth)
		}
	}
	lines := make([]string, len(cells))
	for i, row := range cells {
		padded := make([]string, len(row))
		for j, cell := range row {
			padded[j] = pad(cell, widths[j], j < len(align) && align[j] == 'r')
		}
		lines[i] = strings.TrimRight(indent+strings.Join(padded, "  "), " ")
	}
	return strings.Join(lines, "\n")
}

func pad(text string, width int, alignRight bool) string {
	spaces := strings.Repeat(" ", max(width-visibleWidth(text), 0))
	if alignRight {
		return spaces + text
	}
	return text + spaces
}

// visibleWidth counts the terminal columns that text fills.
func visibleWidth(text string) int {
	width, skipTo := 0, 0
	for i, r := range text {
		if skipTo = max(skipTo, i+colorCodeLength(text[i:])); i >= skipTo {
			width += runewidth.RuneWidth(r)
		}
	}
	return width
}

// colorCodeLength is the length of the graphics code that text starts with, or 0.
func colorCodeLength(text string) int {
	if rest, ok := strings.CutPrefix(text, "\x1b["); ok {
		if rest, ok = strings.CutPrefix(strings.TrimLeft(rest, "0123456789;"), "m"); ok {
			return len(text) - len(rest)
		}
	}
	return 0
}

// escapeControls writes control characters as IR does, a backslash and two hex digits.
func escapeControls(text string, keepColor bool) string {
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	var b strings.Builder
	for i, r := range text {
		if unicode.IsControl(r) && (!keepColor || colorCodeLength(text[i:]) == 0) {
			fmt.Fprintf(&b, `\%02X`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

package ir

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// MaxIntBits is the widest integer or pointer that a module may use.
const MaxIntBits = 1 << 16

func defaultLayout(types *Types) *Layout {
	return &Layout{
		types:          types,
		pointers:       map[int]pointerSpec{},
		defaultPointer: pointerSpec{bits: 64, indexBits: 64, align: 8},
		ints:           []alignSpec{{1, 1}, {8, 1}, {16, 2}, {32, 4}, {64, 4}},
		floats:         []alignSpec{{16, 2}, {32, 4}, {64, 8}, {128, 16}},
		vectors:        []alignSpec{{64, 8}, {128, 16}},
		aggregateAlign: 1,
	}
}

// SetLayout parses a data layout string and makes it the module's. It must precede any question
// about a size.
func (m *Module) SetLayout(text string) error {
	l := defaultLayout(m.Types)
	l.Text = text
	if text != "" {
		for spec := range strings.SplitSeq(text, "-") {
			if err := l.parseSpec(spec); err != nil {
				return fmt.Errorf("invalid data layout entry %.40q: %w", spec, err)
			}
		}
	}
	m.Layout = l
	return nil
}

func (l *Layout) parseSpec(spec string) (err error) {
	if spec == "" {
		return errors.New("it is empty")
	}
	parts := strings.Split(spec[1:], ":")
	switch spec[0] {
	case 'e', 'E':
		l.BigEndian = spec[0] == 'E'
		if len(spec) > 1 {
			return errors.New("byte order is just e or E")
		}
	case 'p':
		return l.parsePointer(parts)
	case 'i':
		return parseAlignSpec(&l.ints, parts)
	case 'f':
		return parseAlignSpec(&l.floats, parts)
	case 'v':
		return parseAlignSpec(&l.vectors, parts)
	case 'a':
		l.aggregateAlign, err = parseAlignments(parts[1:], true)
	case 'n':
		return l.parseNative(parts)
	case 'A':
		l.AllocaSpace, err = layoutNumber(spec[1:])
	case 'P':
		l.ProgramSpace, err = layoutNumber(spec[1:])
	case 'G':
		l.GlobalSpace, err = layoutNumber(spec[1:])
	case 'S':
		_, err = parseAlignments(parts, true)
	case 'm', 'F', 's': // mangling and code alignment change no size or address
	default:
		return errors.New("unknown specifier")
	}
	return err
}

func (l *Layout) parseNative(parts []string) error {
	list, parse := &l.NativeInts, layoutWidth
	if parts[0] == "i" {
		list, parse, parts = &l.nonIntegral, layoutNumber, parts[1:]
	}
	for _, part := range parts {
		n, err := parse(part)
		if err != nil {
			return err
		}
		if n == 0 {
			return errors.New("address space 0 cannot be non-integral")
		}
		*list = append(*list, n)
	}
	return nil
}

// parsePointer reads p[flags][space][(name)]:size:abi[:preferred[:index]].
func (l *Layout) parsePointer(parts []string) (err error) {
	if len(parts) < 3 || len(parts) > 5 {
		return errors.New("expected p[space]:size:alignment[:preferred[:index size]]")
	}
	head, _, _ := strings.Cut(parts[0], "(")
	digits, space := strings.TrimLeft(head, "ue"), 0
	if digits != "" {
		if space, err = layoutNumber(digits); err != nil {
			return err
		}
	}
	var spec pointerSpec
	if spec.bits, err = layoutWidth(parts[1]); err != nil {
		return err
	}
	if spec.align, err = parseAlignments(parts[2:min(4, len(parts))], false); err != nil {
		return err
	}
	spec.indexBits = spec.bits
	if len(parts) == 5 {
		if spec.indexBits, err = layoutWidth(parts[4]); err != nil {
			return err
		}
	}
	switch {
	case spec.indexBits > spec.bits:
		return errors.New("the index is wider than the pointer")
	case space == 0:
		l.defaultPointer = spec
	default:
		l.pointers[space] = spec
		if digits != head { // unstable, or with state outside its bits
			l.nonIntegral = append(l.nonIntegral, space)
		}
	}
	return nil
}

func parseAlignSpec(specs *[]alignSpec, parts []string) error {
	width, err := layoutWidth(parts[0])
	if err != nil {
		return err
	}
	align, err := parseAlignments(parts[1:], false)
	if err != nil {
		return err
	}
	i, found := slices.BinarySearchFunc(*specs, width, func(s alignSpec, w int) int { return s.bits - w })
	if !found {
		*specs = slices.Insert(*specs, i, alignSpec{bits: width})
	}
	(*specs)[i].align = align
	return nil
}

// parseAlignments reads abi[:preferred], in bits, and returns the first in bytes.
func parseAlignments(parts []string, zeroAllowed bool) (uint64, error) {
	if len(parts) < 1 || len(parts) > 2 {
		return 0, errors.New("expected an alignment, and at most one preferred alignment")
	}
	var abi int
	for _, part := range slices.Backward(parts) {
		n, err := layoutNumber(part)
		if err != nil {
			return 0, err
		}
		if n%8 != 0 || n&(n-1) != 0 || n == 0 && !zeroAllowed {
			return 0, errors.New("an alignment must be a power of two of at least 8 bits")
		}
		abi = n
	}
	return uint64(max(1, abi/8)), nil
}

func layoutWidth(text string) (int, error) {
	n, err := layoutNumber(text)
	if err == nil && (n == 0 || n > MaxIntBits) {
		err = fmt.Errorf("a size must be between 1 and %d bits", MaxIntBits)
	}
	return n, err
}

func layoutNumber(text string) (int, error) {
	n, err := strconv.ParseUint(text, 10, 24)
	if err != nil {
		return 0, fmt.Errorf("%.20q is not a 24-bit number", text)
	}
	return int(n), nil
}

package interp

import (
	"bytes"
	"fmt"
	"strings"
)

// maxConversion bounds the flags, width and precision of one conversion, and so the text that it can make.
const maxConversion = 7

// format implements the common conversions of printf.
func (m *Machine) format(in *instr, args []Value) []byte {
	var out []byte
	for rest, next := m.text(args[0]), 1; ; {
		plain, spec, found := bytes.Cut(rest, []byte("%"))
		if out = append(out, plain...); !found {
			return out
		}
		flags := len(spec) - len(bytes.TrimLeft(spec, "-+ #.0123456789"))
		end := len(spec) - len(bytes.TrimLeft(spec[flags:], "lzjt"))
		if end == len(spec) || flags > maxConversion || !strings.ContainsRune("%diuxXocsfeg", rune(spec[end])) {
			m.halt(Unsupported, "the printf conversion %"+string(spec[:min(end+1, len(spec))]))
		}
		if rest = spec[end+1:]; spec[end] == '%' {
			out = append(out, '%')
			continue
		}
		m.undefinedIf(next == len(args), "printf lacks an argument")
		out = m.convert(out, "%"+string(spec[:flags]), spec[end], args[next], m.width(in.f.Type(in.args[next])))
		next++
	}
}

func (m *Machine) convert(out []byte, flags string, verb byte, arg Value, bits int) []byte {
	switch verb {
	case 'd', 'i':
		return fmt.Appendf(out, flags+"d", int64(arg.Bits.Signed(max(bits, 1)).Low64()))
	case 'u':
		return fmt.Appendf(out, flags+"d", arg.Bits.Low64())
	case 'c':
		return fmt.Appendf(out, flags+"s", []byte{byte(arg.Bits.Low64())})
	case 's':
		return fmt.Appendf(out, flags+"s", m.text(arg))
	case 'f', 'e', 'g':
		if !strings.Contains(flags, ".") {
			flags += ".6"
		}
		return fmt.Appendf(out, flags+string(verb), arg.Float(64))
	}
	return fmt.Appendf(out, flags+string(verb), arg.Bits.Low64())
}

package equiv

import (
	"math/rand/v2"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
)

// Pointers are spread over the buffer in slots, so that small arrays behind them do not meet unless they are meant to.
const (
	slotBytes = 1024
	slots     = (interp.BufferSize-interp.BufferOrigin)/slotBytes - 4
)

// A style is the kind of values that one scenario is made of.
type style uint8

const (
	ordinary    style = iota // small numbers and separate arrays, as most callers pass
	tiny                     // numbers from 0 to 3, which are often equal
	overlapping              // pointers into one another's arrays
	extreme                  // numbers next to the ends of their types, to the function's constants and to each other
	poisonous                // some values are poison
	long                     // numbers that make loops run until 32-bit products overflow
)

// A sampler makes scenarios for one function.
type sampler struct {
	f       *ir.Func
	rng     *rand.Rand
	numbers *interp.Sampler
	shared  interp.Extent
	fixed   func(*ir.Global) bool // it always holds its initial value

	style style
	slot  int
	drawn []apint.Int
}

// styleOf mixes the styles, with most weight on those that get runs deep into a function.
func styleOf(round int) style {
	return [...]style{ordinary, tiny, extreme, ordinary, overlapping, extreme, tiny, poisonous}[round%8]
}

// scenario returns arguments and a world. Its memory comes from choose.
func (s *sampler) scenario(style style) *interp.Scenario {
	s.style, s.slot, s.drawn = style, 0, s.drawn[:0]
	made := &interp.Scenario{Seed: uint64(s.rng.IntN(64)), Meddles: s.oneIn(3)}
	if s.oneIn(4) {
		made.Throws = 1 + s.rng.IntN(1<<s.rng.IntN(5))
	}
	for _, p := range s.f.Params() {
		var arg interp.Argument
		switch t := s.f.Module.Types.Scalar(s.f.Type(p)); {
		case style == poisonous && s.oneIn(3) && !s.f.IsNoUndef(p):
			arg.Poison = true
		case t.IsPointer() && style == extreme && s.oneIn(8):
			arg.Null = true
		case t.IsPointer():
			arg.Bits = apint.New(int64(s.offset()))
		default:
			arg.Bits = s.number(t)
		}
		made.Args = append(made.Args, arg)
	}
	return made
}

func (s *sampler) oneIn(n int) bool { return s.rng.IntN(n) == 0 }

func (s *sampler) offset() int {
	if s.style == overlapping {
		return 8 * s.rng.IntN(8)
	}
	s.slot++
	return (s.slot - 1) % slots * slotBytes
}

func (s *sampler) number(t ir.Type) apint.Int {
	var n apint.Int
	switch {
	case !t.IsInt() || s.style == extreme && s.oneIn(2):
		n = s.numbers.Draw(t, s.drawn)
	case s.style == long && s.oneIn(2):
		n = apint.New(int64(1<<16 + s.rng.IntN(1<<15)))
	case s.style == tiny:
		n = apint.New(int64(s.rng.IntN(4)))
	case t == ir.I8 && s.oneIn(2), s.oneIn(8):
		n = s.numbers.Constant()
	default:
		n = apint.New(int64(s.rng.IntN(13)))
	}
	if t.IsInt() {
		n = n.Signed(t.Bits())
		s.drawn = append(s.drawn, n)
	}
	return n
}

// choose is an [interp.Chooser]. A pointer is null now and then, so that lists end.
func (s *sampler) choose(cell *interp.Cell, g *ir.Global) bool {
	switch {
	case g != nil && (s.fixed(g) || g.Defined && s.style != extreme && s.oneIn(2)):
		return false
	case s.style == poisonous && s.oneIn(8):
		cell.Poison = true
	case !cell.Type.IsPointer():
		cell.Bits = s.number(cell.Type)
	case s.shared.Size > 0 && !s.oneIn(max(2, 12-s.slot)):
		cell.Bits = apint.FromUint64(s.shared.Start + interp.BufferOrigin + uint64(s.offset()))
	}
	return true
}

// fixedGlobals returns a test for the variables that may be taken to hold their initial values: those that no other
// module can name, and that this one's code only loads from.
func fixedGlobals(m *ir.Module) func(*ir.Global) bool {
	var exposed map[*ir.Global]bool
	return func(g *ir.Global) bool {
		if !g.Internal || g.ExternallyInitialized {
			return false
		}
		if exposed == nil {
			exposed = exposedGlobals(m)
		}
		return !exposed[g]
	}
}

func exposedGlobals(m *ir.Module) map[*ir.Global]bool {
	exposed := map[*ir.Global]bool{}
	for _, f := range m.Funcs {
		for v := range f.AllInstrs() {
			if op := f.Op(v); op == ir.OpLoad || op == ir.OpGEP || op == ir.OpBitCast || op == ir.OpICmp {
				continue
			}
			for _, arg := range f.Args(v) {
				for i := 0; i < 16 && (f.Op(arg) == ir.OpGEP || f.Op(arg) == ir.OpBitCast); i++ { // unreachable code may be circular
					arg = f.Arg(arg, 0)
				}
				exposed[f.GlobalOf(arg)] = true
			}
		}
	}
	return exposed
}

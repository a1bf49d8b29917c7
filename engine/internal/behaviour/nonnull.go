package behaviour

import (
	"slices"

	"scevscript/engine/internal/ir"
)

// maxNonNullSteps limits the instructions that are followed back from a pointer.
const maxNonNullSteps = 24

// DeclaredNonNull reports whether the pointer v is poison or not null, by its kind or its attributes.
func DeclaredNonNull(f *ir.Func, v ir.Value) bool {
	if f.ValueAttrs(v).Has(ir.NonNull) || f.Op(v) == ir.OpLoad && f.Metadata(v, "nonnull") != "" {
		return true
	}
	if nullIsValid(f, v) {
		return false
	}
	global := f.GlobalOf(v)
	return f.Op(v) == ir.OpAlloca || global != nil && !global.ExternWeak && global.Kind != ir.Alias
}

func nullIsValid(f *ir.Func, v ir.Value) bool {
	return f.Module.Types.AddrSpace(f.Type(v)) != 0 || f.Attrs().Has(ir.NullPointerIsValid)
}

// NonNull is DeclaredNonNull, also through choices and through steps that cannot reach null: one that does not wrap as
// unsigned only rises, and one that is inbounds stays in an object. A phi that is met again holds by induction.
func NonNull(f *ir.Func, v ir.Value) bool {
	var buffer [maxNonNullSteps]ir.Value
	seen := append(buffer[:0], v)
	for i := 0; i < len(seen); i++ {
		v := seen[i]
		sources := f.Args(v)
		switch op := f.Op(v); {
		case DeclaredNonNull(f, v):
			continue
		case op == ir.OpSelect:
			sources = sources[1:]
		case op == ir.OpGEP && (f.Flags(v).Has(ir.NUW) || f.Flags(v).Has(ir.InBounds) && !nullIsValid(f, v)):
			sources = sources[:1]
		case op != ir.OpPhi:
			return false
		}
		for _, source := range sources {
			if !slices.Contains(seen, source) {
				if len(seen) == maxNonNullSteps {
					return false
				}
				seen = append(seen, source)
			}
		}
	}
	return true
}

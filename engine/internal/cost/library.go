package cost

import (
	"slices"
	"strings"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/poly"
)

// A routine is a function of a standard library whose order of growth its standard or its manual gives.
// Copying, comparing and hashing an element count as one step, and so does growing a container by one, on average.
type routine struct {
	name     string
	sizes    []size // they are added
	order    order
	shrinks  string // how the size of its first argument is written, if it always takes one element from that
	compares bool   // its last argument is a function that it calls at each step
}

// A size is what a routine goes through.
type size struct {
	form string // how it is written, with %s for the argument; "%s" alone is the argument's own value
	arg  int
}

type order uint8

const (
	linear order = iota
	whole        // linear, but by way of loops that do not show it
	logarithmic
	sorting  // n*log(n)
	shortest // linear in the least of the sizes
)

const (
	number    = "%s"
	stringOf  = "strlen(%s)"
	cppSize   = "%s.size()"
	rustSize  = "%s.len()"
	iterators = "range" // from the argument to the next
)

func over(o order, form string, args ...int) *routine {
	r := &routine{order: o}
	for _, arg := range args {
		r.sizes = append(r.sizes, size{form, arg})
	}
	return r
}

// routineOf returns what is known of the function that a call names, or nil.
func (a *Analysis) routineOf(f *ir.Func, call ir.Value) (r *routine) {
	g, args := f.CalledFunc(call), f.CallArgs(call)
	switch {
	case g == nil:
	case g.Intrinsic == ir.MemCpy || g.Intrinsic == ir.MemMove || g.Intrinsic == ir.MemSet:
		r = over(linear, number, 2)
		r.name = strings.Split(g.Name, ".")[1]
	default:
		if r = cRoutine(memory.LibraryName(f, call)); r == nil {
			return a.containerRoutine(g.Name)
		}
		r.name = g.Name
	}
	if r == nil || slices.ContainsFunc(r.sizes, func(s size) bool { return s.arg >= len(args) }) {
		return nil
	}
	if !r.compares && r.sizes[0].form == number && f.IsConst(args[r.sizes[0].arg]) {
		return nil // as the copy of a struct
	}
	return r
}

// hasResultSlot reports whether a call's first argument is where its result goes.
func hasResultSlot(f *ir.Func, call ir.Value) bool {
	return strings.Contains(f.ArgAttrs(call, 0).Text, "sret(")
}

func cRoutine(name string) *routine {
	switch strings.TrimSuffix(strings.TrimPrefix(name, "__"), "_chk") {
	case "strlen", "strchr", "strrchr", "strdup", "strspn", "strcspn", "strpbrk", "strstr", "puts", "fputs":
		return over(linear, stringOf, 0)
	case "strcpy", "stpcpy":
		return over(linear, stringOf, 1)
	case "strcat", "strncat":
		return over(linear, stringOf, 0, 1)
	case "strcmp", "strcasecmp", "strcoll":
		return over(shortest, stringOf, 0, 1)
	case "wcslen":
		return over(linear, "wcslen(%s)", 0)
	case "memcpy", "memmove", "memset", "memcmp", "bcmp", "memchr", "memrchr", "mempcpy", "strncpy", "strncmp", "strncasecmp", "read", "write":
		return over(linear, number, 2)
	case "strnlen", "strndup", "bzero":
		return over(linear, number, 1)
	case "qsort":
		return &routine{sizes: []size{{number, 1}}, order: sorting, compares: true}
	case "bsearch":
		return &routine{sizes: []size{{number, 2}}, order: logarithmic, compares: true}
	}
	return nil
}

// priceOfOperation bounds an operation by what is known just before it.
func (b *body) priceOfOperation(op operation) (total poly.Bound) {
	for i, s := range op.sizes {
		next := b.measure(s, op)
		if op.order == shortest && i > 0 {
			total = poly.SizeOf(poly.Facts{}.Min(total.Poly(), next.Poly()))
		} else {
			total = total.Plus(next)
		}
	}
	digits := poly.SizeOf(poly.BitLength(total.Poly()))
	switch op.order {
	case logarithmic:
		return digits
	case sorting:
		return total.Times(digits)
	}
	return total
}

// argumentOf returns an operation's argument if it is known and has been computed by then, or else none.
func (b *body) argumentOf(op operation, i int) ir.Value {
	if i >= len(op.args) || b.f.IsInstr(op.args[i]) && !b.scev.G.DefDominates(op.args[i], op.at) {
		return 0
	}
	return op.args[i]
}

// measure returns a size in what is known before an operation. If the inputs do not bound it, it is given a name of its own.
func (b *body) measure(s size, op operation) poly.Bound {
	arg, form := b.argumentOf(op, s.arg), s.form
	switch {
	case arg == 0:
	case form == number:
		// A size that has wrapped round is larger than any object.
		if p, ok := b.nest.Lift(arg, false, op.at); ok {
			if bound, ok := b.bounded(p.Unreduced(), op.at); ok {
				return bound
			}
		}
	case form == iterators:
		if elements, ok := b.between(arg, b.argumentOf(op, s.arg+1), op.at); ok {
			return elements
		}
		arg, form = b.containerOf(arg), cppSize
	case form == stringOf:
		if length, ok := b.fixedLength(arg); ok {
			return poly.Units(length)
		}
	}
	return poly.SizeOf(b.peakOf(form, arg, op.at))
}

// bounded returns the size p, if the inputs bound it just before an instruction, or else its bound by peaks.
func (b *body) bounded(p poly.Poly, at ir.Value) (poly.Bound, bool) {
	if _, ok := b.plain.Above(p, b.placeOf(at)); ok {
		return poly.SizeOf(p), true
	}
	most, ok := b.wide.Above(p, b.placeOf(at))
	return poly.SizeOf(most), ok
}

// between bounds the bytes from one iterator to another, if they are pointers.
func (b *body) between(first, last, at ir.Value) (poly.Bound, bool) {
	if last == 0 || !b.f.Type(first).IsPointer() || !b.f.Type(last).IsPointer() {
		return poly.Bound{}, false
	}
	from, hasFrom := b.nest.Lift(first, false, at)
	to, hasTo := b.nest.Lift(last, false, at)
	if !hasFrom || !hasTo {
		return poly.Bound{}, false
	}
	_, ok := b.plain.Above(to.Sub(from).Unreduced(), b.placeOf(at))
	return poly.SizeOf(to.Sub(from).Unreduced()), ok
}

// fixedLength bounds a string that lies in an array of a known size, such as a literal.
func (b *body) fixedLength(pointer ir.Value) (int64, bool) {
	const small = 1 << 12 // a larger buffer stands for a size that varies
	size, ok := b.f.ObjectSize(b.baseOf(pointer))
	length, _ := size.Int64()
	return length, ok && length > 0 && length <= small
}

// containerOf returns v in the iterator v.begin(), whether that is still a call or has become a load; or else none.
func (b *body) containerOf(iterator ir.Value) ir.Value {
	switch v := b.baseOf(iterator); {
	case b.f.Op(v) == ir.OpLoad:
		return b.f.Arg(v, 0)
	case b.f.CalledFunc(v) != nil && len(b.f.CallArgs(v)) == 1:
		return b.f.CallArgs(v)[0]
	}
	return 0
}

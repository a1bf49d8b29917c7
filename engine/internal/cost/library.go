package cost

import (
	"slices"
	"strings"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/source"
)

// A routine is a function of a standard library whose order of growth its standard or its manual gives.
// Copying, comparing and hashing an element count as one step, and so does growing a container by one, on average.
type routine struct {
	sizes    []size // they are added
	order    order
	compares bool // its last argument is a function that it calls at each step
}

// A size is what a routine goes through.
type size struct {
	form string // how it is written, with %s for the argument; "%s" alone is the argument's own value
	arg  int
}

type order uint8

const (
	linear order = iota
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
func routineOf(f *ir.Func, call ir.Value) (r *routine) {
	switch g := f.CalledFunc(call); {
	case g == nil:
	case g.Intrinsic == ir.MemCpy || g.Intrinsic == ir.MemMove || g.Intrinsic == ir.MemSet:
		r = over(linear, number, 2)
	case strings.HasPrefix(g.Name, "_Z") || strings.HasPrefix(g.Name, "_R"):
		if r = containerRoutine(source.ShortName(g.Name)); r != nil && strings.Contains(f.ArgAttrs(call, 0).Text, "sret(") {
			for i := range r.sizes {
				r.sizes[i].arg++
			}
		}
	default:
		r = cRoutine(memory.LibraryName(f, call))
	}
	if r == nil || slices.ContainsFunc(r.sizes, func(s size) bool { return s.arg >= len(f.CallArgs(call)) }) {
		return nil
	}
	if len(r.sizes) == 1 && !r.compares && !f.CalledFunc(call).Defined && f.IsConst(f.CallArgs(call)[r.sizes[0].arg]) && r.sizes[0].form == number {
		return nil // as the copy of a struct
	}
	return r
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

// containerRoutine knows the common operations of C++ and Rust, by their names without template arguments.
func containerRoutine(name string) *routine {
	owner, member := "", name
	if i := strings.LastIndex(name, "::"); i >= 0 {
		owner, member = name[strings.LastIndex(name[:i], " ")+1:i], name[i+2:]
	}
	owner, _, _ = strings.Cut(owner, "<")
	is := func(members string) bool { return slices.Contains(strings.Fields(members), member) }
	constant := &routine{}
	switch strings.TrimSuffix(owner, "::") {
	case "std::vector", "std::basic_string", "std::string", "std::deque":
		if is("push_back emplace_back pop_back push_front emplace_front pop_front _M_realloc_insert _M_realloc_append") {
			return constant
		} else if is("erase insert emplace find rfind find_first_of find_last_of replace substr compare _M_erase") {
			return over(linear, cppSize, 0)
		}
	case "std::map", "std::set", "std::multimap", "std::multiset":
		if is("find count contains at operator[] insert emplace try_emplace insert_or_assign erase lower_bound upper_bound equal_range") {
			return over(logarithmic, cppSize, 0)
		} else if is("clear ~map ~set ~multimap ~multiset") {
			return over(linear, cppSize, 0)
		}
	case "std::unordered_map", "std::unordered_set":
		if is("find count contains at operator[] insert emplace try_emplace insert_or_assign erase") {
			return constant
		} else if is("clear ~unordered_map ~unordered_set") {
			return over(linear, cppSize, 0)
		}
	case "std::priority_queue":
		if is("push emplace pop") {
			return over(logarithmic, cppSize, 0)
		}
	case "std":
		switch {
		case is("sort stable_sort partial_sort"):
			return over(sorting, iterators, 0)
		case is("lower_bound upper_bound binary_search equal_range push_heap pop_heap"):
			return over(logarithmic, iterators, 0)
		case is("find count reverse remove unique min_element max_element accumulate copy fill equal make_heap nth_element"):
			return over(linear, iterators, 0)
		}
	case "alloc::raw_vec::RawVec", "alloc::raw_vec::RawVecInner", "hashbrown::raw::RawTable", "hashbrown::map::HashMap", "alloc::collections::vec_deque::VecDeque":
		if is("grow grow_one grow_amortized reserve_for_push reserve_rehash insert remove get contains_key") {
			return constant
		}
	case "alloc::collections::btree::map::BTreeMap":
		if is("insert remove get entry contains_key") {
			return over(logarithmic, rustSize, 0)
		}
	case "core::slice::sort::unstable", "core::slice::sort::stable":
		if is("ipnsort driftsort_main sort") {
			return over(sorting, number, 1)
		}
	}
	return nil
}

// price bounds a call of the routine by what is known just before it.
func (r *routine) price(b *body, call ir.Value) (total poly.Bound) {
	for i, s := range r.sizes {
		next := b.measure(s, call)
		if r.order == shortest && i > 0 {
			total = poly.SizeOf(poly.Facts{}.Min(total.Poly(), next.Poly()))
		} else {
			total = total.Plus(next)
		}
	}
	digits := poly.SizeOf(poly.BitLength(total.Poly()))
	switch r.order {
	case logarithmic:
		return digits
	case sorting:
		return total.Times(digits)
	}
	return total
}

// measure returns a size in what is known before a call. If the inputs do not bound it, it is given a name of its own.
func (b *body) measure(s size, call ir.Value) poly.Bound {
	arg, form := b.operand(call, s.arg), s.form
	bounded := func(p poly.Poly) bool { _, ok := b.nest.Above(p, b.placeOf(call)); return ok }
	switch form {
	case number:
		// A size that has wrapped round is larger than any object.
		if p, ok := b.nest.Lift(arg, false, call); ok && bounded(p.Unreduced()) {
			return poly.SizeOf(p.Unreduced())
		}
	case iterators:
		first, hasFirst := b.nest.Lift(arg, false, call)
		if last := b.operand(call, s.arg+1); last != 0 && hasFirst && b.f.Type(last).IsPointer() {
			if end, ok := b.nest.Lift(last, false, call); ok && bounded(end.Sub(first)) {
				return poly.SizeOf(end.Sub(first))
			}
		}
		arg, form = b.containerOf(arg), cppSize
	case stringOf:
		if length, ok := b.fixedLength(arg); ok {
			return poly.Units(length)
		}
	}
	return poly.SizeOf(b.peak(form, b.subjectOf(arg)))
}

// fixedLength bounds a string that lies in an array of a known size, such as a literal.
func (b *body) fixedLength(pointer ir.Value) (int64, bool) {
	const small = 1 << 12 // a larger buffer stands for a size that varies
	size, ok := b.f.ObjectSize(b.baseOf(pointer))
	length, _ := size.Int64()
	return length, ok && length > 0 && length <= small
}

// containerOf returns v in the iterator v.begin(), or else the iterator.
func (b *body) containerOf(iterator ir.Value) ir.Value {
	if call := b.baseOf(iterator); b.f.CalledFunc(call) != nil && len(b.f.CallArgs(call)) == 1 {
		return b.f.CallArgs(call)[0]
	}
	return iterator
}

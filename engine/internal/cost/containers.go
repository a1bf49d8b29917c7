package cost

import (
	"cmp"
	"slices"
	"strings"

	"scevscript/engine/internal/source"
)

// containerRoutine knows the common operations of C++ and Rust by their symbols. It returns nil for any other.
func (a *Analysis) containerRoutine(symbol string) *routine {
	if !strings.HasPrefix(symbol, "_Z") && !strings.HasPrefix(symbol, "_R") {
		return nil
	}
	r, known := a.containers[symbol]
	if !known {
		owner, member := splitName(source.ShortName(symbol))
		is := func(members string) bool { return slices.Contains(strings.Fields(members), member) }
		if r = cppRoutine(owner, symbol, is); r == nil {
			r = rustRoutine(owner, is)
		}
		if r != nil {
			r.shrinks = shrunk(owner, symbol, is)
			r.name = cmp.Or(r.name, strings.TrimPrefix(owner[strings.LastIndex(owner, ":")+1:]+"::"+member, "::"))
		}
		a.containers[symbol] = r
	}
	return r
}

// shrunk returns how a container's size is written, if a member always takes one element from it.
func shrunk(owner, symbol string, is func(members string) bool) string {
	switch owner {
	case "std::vector", "std::deque", "std::priority_queue":
		// The mangling of erase(first, last) ends in a reference to its first parameter's type.
		if is("pop pop_back pop_front") || is("erase") && strings.HasSuffix(symbol, "E") {
			return cppSize
		}
	case "alloc::vec::Vec", "alloc::string::String":
		if is("remove") {
			return rustSize
		}
	}
	return ""
}

// splitName returns the scope of a function and its own name, without generic arguments. That of <T as Trait>::f is T.
func splitName(name string) (owner, member string) {
	i := strings.LastIndex(name, "::")
	if i < 0 {
		return "", name
	}
	owner, member = name[:i], name[i+len("::"):]
	if inside, qualified := strings.CutPrefix(owner, "<"); qualified {
		owner, _, _ = strings.Cut(strings.TrimSuffix(inside, ">"), " as ")
	}
	owner, _, _ = strings.Cut(owner, "<")
	return strings.TrimSuffix(owner, "::"), member
}

func cppRoutine(owner, symbol string, is func(members string) bool) *routine {
	// The mangling of a copy constructor or a copy assignment, whose parameter is a const reference to the class.
	copies := slices.ContainsFunc([]string{"C1ERKS", "C2ERKS", "aSERKS"}, func(mark string) bool {
		_, params, found := strings.Cut(symbol, mark)
		return found && strings.Index(params, "_") == len(params)-1
	})
	switch owner {
	case "std::vector", "std::basic_string", "std::string", "std::deque":
		switch {
		case copies:
			return over(linear, cppSize, 1)
		case is("push_back emplace_back pop_back push_front emplace_front pop_front _M_realloc_insert _M_realloc_append"),
			is("operator+=") && strings.HasSuffix(symbol, "pLEc"),
			is("operator=") && owner == "std::basic_string" && strings.Contains(symbol, "EOS"): // a move
			return &routine{}
		case is("erase insert emplace find rfind find_first_of find_last_of replace substr compare clear ~vector ~deque"):
			return over(linear, cppSize, 0)
		}
	case "std::list":
		if is("remove clear reverse unique ~list") {
			return over(linear, cppSize, 0)
		} else if is("sort") {
			return over(sorting, cppSize, 0)
		}
	case "std::map", "std::set", "std::multimap", "std::multiset":
		switch {
		case copies:
			return over(whole, cppSize, 1)
		case is("find count contains at operator[] insert emplace try_emplace insert_or_assign erase lower_bound upper_bound equal_range"):
			return over(logarithmic, cppSize, 0)
		case is("clear ~map ~set ~multimap ~multiset"):
			return over(whole, cppSize, 0)
		}
	case "std::unordered_map", "std::unordered_set":
		switch {
		case copies:
			return over(whole, cppSize, 1)
		case is("find count contains at operator[] insert emplace try_emplace insert_or_assign erase"):
			return &routine{}
		case is("clear ~unordered_map ~unordered_set"):
			return over(whole, cppSize, 0)
		}
	case "std::priority_queue":
		if is("push emplace pop") {
			return over(logarithmic, cppSize, 0)
		}
	case "std":
		switch {
		case is("sort stable_sort"):
			return over(sorting, iterators, 0)
		case is("lower_bound upper_bound binary_search equal_range push_heap pop_heap"):
			return over(logarithmic, iterators, 0)
		case is("make_heap"):
			return over(whole, iterators, 0)
		case is("find find_if count count_if any_of all_of none_of reverse remove remove_if unique min_element max_element accumulate copy fill equal"):
			return over(linear, iterators, 0)
		case is("operator+") && strings.Contains(symbol, "basic_string") && strings.Contains(symbol, "EERKS"): // it copies its first operand
			return over(linear, cppSize, 0)
		case is("operator+") && strings.Contains(symbol, "basic_string") && strings.Contains(symbol, "_RKS"): // or only its second
			r := over(linear, cppSize, 1)
			if strings.Contains(symbol, "EEOS") { // to the end of a temporary
				r.name = "basic_string::append"
			}
			return r
		}
	}
	return nil
}

func rustRoutine(owner string, is func(members string) bool) *routine {
	switch owner {
	case "alloc::vec::Vec", "alloc::string::String":
		if is("push pop") {
			return &routine{}
		} else if is("insert remove clone retain dedup") {
			return over(linear, rustSize, 0)
		}
	case "alloc::raw_vec::RawVec", "alloc::raw_vec::RawVecInner", "hashbrown::raw::RawTable", "alloc::collections::vec_deque::VecDeque":
		if is("grow grow_one grow_amortized reserve_for_push reserve_rehash push_back push_front pop_back pop_front") {
			return &routine{}
		}
	case "std::collections::hash::map::HashMap", "std::collections::hash::set::HashSet", "hashbrown::map::HashMap", "std::collections::hash::map::Entry":
		if is("insert remove get get_mut entry contains contains_key or_insert or_insert_with or_default") {
			return &routine{}
		}
	case "alloc::collections::btree::map::BTreeMap", "alloc::collections::btree::set::BTreeSet", "alloc::collections::binary_heap::BinaryHeap":
		if is("insert remove get get_mut entry contains contains_key push pop") {
			return over(logarithmic, rustSize, 0)
		}
	case "alloc::collections::btree::map::entry::Entry":
		if is("or_insert or_insert_with or_default") { // finding the entry has paid for it
			return &routine{}
		}
	case "core::slice", "alloc::slice": // a slice is passed as its address and its length
		switch {
		case is("sort sort_by sort_by_key sort_unstable sort_unstable_by sort_unstable_by_key"):
			return over(sorting, number, 1)
		case is("binary_search binary_search_by binary_search_by_key partition_point"):
			return over(logarithmic, number, 1)
		case is("contains reverse rotate_left rotate_right"):
			return over(whole, number, 1)
		}
	}
	return nil
}

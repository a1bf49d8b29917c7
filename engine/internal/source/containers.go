package source

import (
	"slices"
	"strings"
)

// A role is what a field of a container holds.
type role uint8

const (
	noRole role = iota
	first       // a pointer to the first element
	end         // a pointer past the last
	length
	head   // a pointer to the first node
	cursor // the pointer that an iterator is
)

// A layout names the fields of some containers. How deep they lie differs between versions of a library, so
// only their own names are given.
type layout struct {
	language           language
	types              []string // how their names begin
	first, end, length []string
}

func layouts() []layout {
	return []layout{
		{cpp, []string{"vector<"}, []string{"_M_start", "__begin_"}, []string{"_M_finish", "__end_"}, nil},
		{cpp, []string{"basic_string<", "basic_string_view<", "span<", "initializer_list<", "valarray<"},
			[]string{"_M_p", "_M_str", "_M_ptr", "_M_array", "_M_data", "__data_"}, nil,
			[]string{"_M_string_length", "_M_len", "_M_extent_value", "_M_size", "__size_"}},
		{cpp, []string{"list<", "map<", "set<", "multimap<", "multiset<", "unordered_"}, nil, nil,
			[]string{"_M_size", "_M_node_count", "_M_element_count"}},
		{cpp, []string{"__normal_iterator<", "__wrap_iter<"}, nil, nil, nil},
		{rust, []string{"&[", "&mut [", "&str", "&mut str", "*const [", "*mut [", "alloc::boxed::Box<["}, []string{"data_ptr"}, nil, []string{"length"}},
		{rust, []string{"Vec<", "String"}, []string{"pointer"}, nil, []string{"len"}},
		{rust, []string{"VecDeque<"}, nil, nil, []string{"len"}},
	}
}

// layoutOf returns the layout of a standard container.
func (s *Func) layoutOf(t *Type) (layout, bool) {
	for _, l := range layouts() {
		if l.language == s.language && slices.ContainsFunc(l.types, func(start string) bool { return strings.HasPrefix(t.name, start) }) {
			return l, s.isStandard(t)
		}
	}
	return layout{}, false
}

// isStandard reports whether t is built in, or lies in a namespace of the standard library.
func (s *Func) isStandard(t *Type) bool {
	outermost := ""
	for _, scope := range s.enclosing(t.node.Field("scope")) {
		if node := s.m.Node(scope); node.Kind == "DINamespace" {
			outermost = node.Field("name").Text()
		}
	}
	return outermost == "std" || outermost == "__gnu_cxx" || s.language == rust && (outermost == "alloc" || outermost == "")
}

// phrase writes the field of a container as the call that returns it.
func (l layout) phrase(container place, field string, t *Type) (Phrase, bool) {
	size, data := "size()", "data()"
	if l.language == rust {
		size, data = "len()", "as_ptr()"
	}
	p := typed("", Postfix, t)
	switch {
	case slices.Contains(l.length, field) && t.kind == integer:
		p.Text, p.IsLength = container.member(size), l.language == cpp
	case l.first == nil && l.length == nil && t.kind == pointer: // it is written as the pointer would be
		p.Text, p.Binding, p.role = container.object().Text, container.object().Binding, cursor
		return p, true
	case slices.Contains(l.first, field) && t.kind == pointer:
		p.Text, p.role = container.member(data), first
	case slices.Contains(l.end, field) && t.kind == pointer:
		p.Text, p.role = container.member("end()"), end
	case l.first == nil && l.language == cpp && t.kind == pointer && linksFrom(field) != nil:
		p.Text, p.role, p.links = container.member("begin()"), head, linksFrom(field)
	default:
		return p, false
	}
	p.container = container.object().Operand(Postfix)
	if p.role != noRole {
		p.length = container.member(size)
	}
	return p, true
}

// Links says how libstdc++ goes through a container of nodes.
type Links struct {
	Step       string // part of the symbol of the function that gives the next node; empty if a node begins with that pointer
	EndsInNull bool
	EndBefore  int64 // otherwise the end is the address that lies so many pointers before the head's own
}

// linksFrom returns the links of the containers in which a field points to the first node, or nil.
func linksFrom(field string) *Links {
	switch field {
	case "_M_next":
		return &Links{}
	case "_M_nxt":
		return &Links{EndsInNull: true}
	case "_M_left":
		return &Links{Step: "_Rb_tree_increment", EndBefore: 2}
	}
	return nil
}

// Links returns how to go on from p if that is the first node of a standard container, and else nil.
func (p Phrase) Links() *Links { return p.links }

// IsIterator reports whether p stands for a pointer, but cannot be cast as one.
func (p Phrase) IsIterator() bool { return p.role == cursor || p.role == end }

// Container returns the standard container that holds the pointer p and how its length is written, or "".
func (p Phrase) Container() (name, length string) { return p.container, p.length }

// Distance writes how many elements lie between two pointers, and returns the bytes of each.
func (s *Func) Distance(from, to Phrase) (distance Phrase, bytes int64, ok bool) {
	if !from.IsPointer() || !to.IsPointer() || from.typ.kind == reference || to.typ.kind == reference {
		return Phrase{}, 0, false
	}
	distance = Phrase{Text: to.Operand(Product) + " - " + from.Operand(Product), Binding: Sum, Bits: 64, Signed: true}
	a, b := s.element(from.typ), s.element(to.typ)
	switch {
	case from.role == first && to.role == end && from.container == to.container:
		return Phrase{Text: to.length, Bits: 64}, a.size, a.size > 0
	case from.role == cursor && (to.role == cursor || to.role == end):
		return distance, a.size, a.size > 0 && a.size == b.size
	case from.role == first && to.role == cursor:
		distance.Text = to.Operand(Product) + " - " + strings.TrimSuffix(from.Text, "data()") + "begin()"
		return distance, a.size, a.size > 0 && a.size == b.size
	case from.role != noRole || to.role != noRole || s.language == rust:
		return Phrase{}, 0, false
	case a.size == 0 || a.size != b.size || a.kind != b.kind || a.name != b.name: // C subtracts only like from like
		distance.Text = "(char *)" + to.Operand(Prefix) + " - (char *)" + from.Operand(Prefix)
		return distance, 1, true
	}
	return distance, a.size, true
}

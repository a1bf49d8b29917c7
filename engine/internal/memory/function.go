package memory

import (
	"strings"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A Function answers questions about the memory of one verified function, and works nothing out before it is asked. It
// is not safe for concurrent use. It stays right while instructions that touch no memory are added, moved and erased, and
// while loads are hoisted.
type Function struct {
	pointers
	g    *flow.Graph
	view *View

	values    []valueState // by value
	addresses []address
	stores    []store
	asked     int // nothing is remembered about the blocks from this index on

	// The instructions that touch memory and those that write it, in the graph's order.
	accesses, writes blockLists

	scanned int        // the blocks before this index have been searched for escapes
	escaped []ir.Value // the objects that escape in them, in order
	reentry moment     // from here on every object counts as escaped

	scopeLists   map[ir.Metadata][]scope
	declarations map[ir.Metadata][]ir.Block
	counters     map[counterKey]*Counter
}

type valueState struct {
	address   int32     // 1 + its index in addresses
	store     int32     // and in stores
	escape    moment    // from which it may have escaped
	held      answer    // whether it is a load that staysPrivate
	invariant flow.Loop // 1 + the outermost loop in which it does not change
}

type answer uint8

const (
	unasked answer = iota
	no
	yes
)

// New returns the memory of f, whose control flow is g. A nil view knows no other function.
func New(f *ir.Func, g *flow.Graph, view *View) *Function {
	if view == nil {
		view = (&Program{}).View(Strict)
	}
	return &Function{pointers: pointers{f: f}, g: g, view: view}
}

// View returns what m knows of the rest of the program.
func (m *Function) View() *View { return m.view }

// Retract forgets what was found out about the blocks from an index in the graph's order on, which lies outside all loops
// or begins a nest. Nothing before depends on them.
func (m *Function) Retract(from int, touched []ir.Value) {
	for n := len(m.escaped); n > 0 && m.g.Index(m.values[m.escaped[n-1]].escape.block) >= from; n-- {
		m.values[m.escaped[n-1]].escape, m.escaped = moment{}, m.escaped[:n-1]
	}
	undone := m.g.Order()[from:max(from, m.asked, m.scanned)]
	if m.scanned, m.asked = min(m.scanned, from), min(m.asked, from); m.g.Index(m.reentry.block) >= from {
		m.reentry = moment{}
	}
	m.accesses.truncate(from)
	m.writes.truncate(from)
	for _, b := range undone {
		for v := range m.f.Instrs(b) {
			m.forget(v)
		}
	}
	for _, v := range touched {
		m.forget(v)
	}
	m.counters, m.declarations = nil, nil
}

func (m *Function) forget(v ir.Value) {
	if int(v) < len(m.objects) {
		m.objects[v] = 0
	}
	if int(v) < len(m.values) {
		m.values[v] = valueState{escape: m.values[v].escape}
	}
}

func (m *Function) value(v ir.Value) *valueState {
	if int(v) >= len(m.values) {
		m.values = append(m.values, make([]valueState, m.f.NumValues()-len(m.values))...)
	}
	m.asked = max(m.asked, m.g.Index(m.g.BlockOf(v))+1)
	return &m.values[v]
}

// isNew reports whether v is an instruction that the graph does not know.
func (m *Function) isNew(v ir.Value) bool { return m.g.Position(v) == 0 && m.f.IsInstr(v) }

// blockLists holds some instructions of each block, so that those of a loop lie together.
type blockLists struct {
	all   []ir.Value
	first []int32 // by index in the graph's order, and one more
}

func (lists *blockLists) between(from, to int) []ir.Value {
	return lists.all[lists.first[from]:lists.first[to]]
}

func (lists *blockLists) truncate(end int) {
	if end < len(lists.first) {
		lists.all, lists.first = lists.all[:lists.first[end]], lists.first[:end+1]
	}
}

// index lists the accesses of the blocks before an index in the graph's order.
func (m *Function) index(end int) {
	if m.accesses.first == nil {
		m.accesses.first, m.writes.first = make([]int32, 1, end+1), make([]int32, 1, end+1)
	}
	f := m.f
	for len(m.accesses.first) <= end {
		b := m.g.Order()[len(m.accesses.first)-1]
		for v := f.First(b); v != 0; v = f.Next(v) {
			effects := f.Effects(v)
			if f.Op(v).IsCall() && reenters(f, v) {
				effects |= ir.Writes
			}
			if id := f.Intrinsic(v); !effects.Any(ir.Reads|ir.Writes) || id == ir.Prefetch || id == ir.Assume {
				continue
			}
			if m.accesses.all = append(m.accesses.all, v); effects.Any(ir.Writes) {
				m.writes.all = append(m.writes.all, v)
			}
		}
		m.accesses.first = append(m.accesses.first, int32(len(m.accesses.all)))
		m.writes.first = append(m.writes.first, int32(len(m.writes.all)))
	}
}

func (m *Function) inBlock(lists *blockLists, b ir.Block) []ir.Value {
	m.index(m.g.Index(b) + 1)
	return lists.between(m.g.Index(b), m.g.Index(b)+1)
}

func (m *Function) inLoop(lists *blockLists, l flow.Loop) []ir.Value {
	first := m.g.Index(m.g.Header(l))
	m.index(first + len(m.g.Blocks(l)))
	return lists.between(first, first+len(m.g.Blocks(l)))
}

// IsPlain reports whether v is a load or a store that is neither volatile nor atomic.
func IsPlain(f *ir.Func, v ir.Value) bool {
	return (f.Op(v) == ir.OpLoad || f.Op(v) == ir.OpStore) && f.Flags(v)&(ir.Volatile|ir.Atomic) == 0
}

// AddsPoison reports whether the metadata or attributes of a load or a call can make its result poison.
func AddsPoison(f *ir.Func, v ir.Value) bool {
	attrs, text := f.ValueAttrs(v), f.AttachmentText(v)
	promises := attrs.Range != nil || attrs.Align != 0 || attrs.Has(ir.NonNull) ||
		strings.Contains(text, "!range") || strings.Contains(text, "!nonnull") || strings.Contains(text, "!align")
	return promises && !f.IsNoUndef(v)
}

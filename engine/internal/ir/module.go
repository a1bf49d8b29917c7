package ir

import (
	"slices"
	"sync"
)

// Module is one file of IR. Only its functions change once it has been read.
type Module struct {
	Path          string // for messages
	Text          string // the whole input, which names and metadata point into
	Triple        string
	Types         *Types
	Layout        *Layout
	TypedPointers bool      // pointers are spelled T*
	Version       int       // an LLVM version no newer than the one that wrote the input
	Globals       []*Global // variables, aliases and functions, in file order
	Funcs         []*Func   // the functions that have a body, in file order; see Func.Load
	Source        Source
	IsSystemFile  func(path string) bool          // nil if no compiler has said; see IsSystem
	SourceLines   func(path, md5 string) []string // nil if source files cannot be read

	symbols *symbols
	history *history
}

// Source parses the parts of a module that are read on demand. It must be safe for parallel use.
type Source interface {
	// ReadBody fills in the parameters and blocks of f.
	ReadBody(f *Func) error
	// ReadInitializer builds the initialiser of g in pool.
	ReadInitializer(g *Global, pool *Func) (Value, error)
	// MetadataText returns the definition of !id, or "".
	MetadataText(id uint32) string
}

// symbols is shared between clones.
type symbols struct {
	all    table[*Global]
	byName map[string]*Global // fixed once the module is read

	mu    sync.Mutex
	added map[addedKey]*Global // intrinsics that the input does not declare

	declared declarations
}

// OldestVersion is the oldest LLVM whose IR is understood.
const OldestVersion = 14

// NewModule returns a module with nothing in it and the default layout.
func NewModule(path, text string) *Module {
	types := &Types{shapes: map[shape]Type{}}
	return &Module{
		Path: path, Text: text, Types: types, Layout: defaultLayout(types), Version: OldestVersion,
		symbols: &symbols{byName: map[string]*Global{}, added: map[addedKey]*Global{}},
		history: &history{},
	}
}

// AddGlobal enters g, whose name must be new, and gives it a Func if it is a defined function. Only
// the reader calls it.
func (m *Module) AddGlobal(g *Global) {
	g.index = m.symbols.all.add(g)
	m.symbols.byName[g.key()] = g
	m.Globals = append(m.Globals, g)
	if g.Kind == Function && g.Defined {
		g.body = len(m.Funcs)
		m.Funcs = append(m.Funcs, &Func{Module: m, Global: g})
	}
}

// Global returns the global that the input calls name, or else the one with that number, or nil.
func (m *Module) Global(name string) *Global {
	if g := m.NamedGlobal(name); g != nil {
		return g
	}
	return m.NumberedGlobal(name)
}

// NamedGlobal is Global without the unnamed ones.
func (m *Module) NamedGlobal(name string) *Global { return m.symbols.byName[name] }

// NumberedGlobal returns the unnamed global with the given decimal number, or nil.
func (m *Module) NumberedGlobal(number string) *Global { return m.symbols.byName[numberedKey+number] }

// Func returns the defined function called name, or nil.
func (m *Module) Func(name string) *Func { return m.FuncOf(m.Global(name)) }

// FuncOf returns the body of g, or nil if g is nil or has none.
func (m *Module) FuncOf(g *Global) *Func {
	if g == nil || g.Kind != Function || !g.Defined {
		return nil
	}
	return m.Funcs[g.body]
}

// Load parses every body, and returns the first error in file order.
func (m *Module) Load() error {
	for _, f := range m.Funcs {
		if err := f.Load(); err != nil {
			return err
		}
	}
	return nil
}

// PointerTo returns the type of a pointer to elem in the module's own style.
func (m *Module) PointerTo(elem Type, addrSpace int) Type {
	if m.TypedPointers {
		return m.Types.TypedPointer(elem, addrSpace)
	}
	return Pointer(addrSpace)
}

// Clone returns a module that can be edited independently. Values and blocks keep their ids, types
// and globals are shared, and checkpoints do not carry over.
func (m *Module) Clone() *Module {
	c := *m
	c.Funcs, c.history = slices.Clone(m.Funcs), &history{}
	for i, f := range m.Funcs {
		c.Funcs[i] = f.cloneInto(&c)
	}
	return &c
}

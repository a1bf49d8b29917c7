package ir

import (
	"sync"

	"scevscript/engine/internal/apint"
)

// GlobalKind says what a global is.
type GlobalKind uint8

// The kinds of global.
const (
	Variable GlobalKind = iota
	Function
	Alias
	IFunc
)

// Global is a variable, an alias, or the declaration of a function. It never changes, and is shared
// by a module's clones.
type Global struct {
	Name      string // without @ or quotes; the number of an unnamed global
	Numbered  bool
	Kind      GlobalKind
	Type      Type // of its address
	ValueType Type // of what it holds; a function type for a function
	Defined   bool // it has a body, an initialiser or an aliasee here
	Constant  bool
	// Interposable says that the linker or the loader may put an unrelated definition in this one's place.
	Interposable bool
	// Inexact says that the definition may give way to one from the same source, optimised differently.
	Inexact bool
	// Local says that references bind within this shared object: by linkage, visibility or dso_local.
	Local                 bool
	UsedByData            bool // an initialiser, an alias or a section may lead to it
	ExternWeak            bool // its address may be null
	ExternallyInitialized bool
	ThreadLocal           bool
	Internal              bool     // no other module can name it
	Align                 uint64   // 0 if not given
	Offset                int      // where it begins in Module.Text
	Description           Metadata // the !dbg of a variable

	// Of a function:
	Signature
	Intrinsic   Intrinsic
	Personality bool
	Subprogram  Metadata // its !dbg
	Profile     Metadata // its !prof

	index uint32
	body  int

	readInit sync.Once
	init     Constant
	initErr  error
}

// numberedKey cannot begin a name, so @0 and @"0" stay apart.
const numberedKey = "\x00"

func (g *Global) key() string {
	if g.Numbered {
		return numberedKey + g.Name
	}
	return g.Name
}

// AppendRef appends g as an operand: @name.
func (g *Global) AppendRef(buf []byte) []byte {
	if g.Numbered {
		return append(append(buf, '@'), g.Name...)
	}
	return AppendName(append(buf, '@'), g.Name)
}

// IsFinal reports whether the definition here is the one that the running program has.
func (g *Global) IsFinal() bool { return g.Defined && !g.Interposable }

// SizeOf returns the size in bytes of the variable g, if its definition is final.
func (m *Module) SizeOf(g *Global) (uint64, bool) {
	if g.Kind != Variable || !g.IsFinal() || !m.Layout.IsSized(g.ValueType) {
		return 0, false
	}
	size := m.Layout.AllocSize(g.ValueType)
	return size.Bytes, !size.Scalable
}

// Constant is a constant tree outside any function. Pool has no blocks; read Value through its
// methods, as a constant of any function is read. It is safe for parallel reading.
type Constant struct {
	Pool  *Func
	Value Value
}

// Initializer returns the initial value of a variable, or what an alias stands for. The Value is
// none if g has neither.
func (m *Module) Initializer(g *Global) (Constant, error) {
	if g.Kind == Function || !g.Defined {
		return Constant{}, nil
	}
	g.readInit.Do(func() {
		g.init.Pool = m.NewPool()
		g.init.Value, g.initErr = m.Source.ReadInitializer(g, g.init.Pool)
	})
	return g.init, g.initErr
}

// NewPool returns a function without a body, to hold constants.
func (m *Module) NewPool() *Func {
	pool := &Func{Module: m, Global: &Global{}, loaded: true}
	pool.reset()
	return pool
}

// LoadInt is InitialInt for a constant, which holds that value for good.
func (m *Module) LoadInt(g *Global, offset uint64, t Type) (apint.Int, bool) {
	if !g.Constant {
		return apint.Int{}, false
	}
	return m.InitialInt(g, offset, t)
}

// InitialInt returns, reduced as signed, what a load of the integer type t reads at a byte offset into
// g when the program starts. It fails unless g is final and those bytes are all plain integer data.
func (m *Module) InitialInt(g *Global, offset uint64, t Type) (apint.Int, bool) {
	size, ok := m.SizeOf(g)
	n := m.Layout.StoreSize(t).Bytes
	if !ok || g.ExternallyInitialized || !t.IsInt() || offset > size || n > size-offset {
		return apint.Int{}, false
	}
	c, err := m.Initializer(g)
	if err != nil {
		return apint.Int{}, false
	}
	if leaf, rest := c.Pool.leafAt(c.Value, offset); leaf != 0 && rest == 0 && c.Pool.Type(leaf) == t {
		return c.Pool.Int(leaf)
	}
	if t.Bits()%8 != 0 || n > 8 {
		return apint.Int{}, false
	}
	var word uint64
	for i := range n {
		b, ok := c.Pool.byteAt(c.Value, offset+i)
		if !ok {
			return apint.Int{}, false
		}
		word |= uint64(b) << (8 * m.Layout.significance(i, n))
	}
	return apint.FromUint64(word).Signed(t.Bits()), true
}

// significance returns which byte of an n-byte integer, from the lowest, lies at address i.
func (l *Layout) significance(i, n uint64) uint64 {
	if l.BigEndian {
		return n - 1 - i
	}
	return i
}

// leafAt descends through arrays and structs to the constant that covers offset, or none in padding.
func (f *Func) leafAt(v Value, offset uint64) (Value, uint64) {
	layout := f.Module.Layout
	for f.Op(v) == OpAggregate && f.Type(v).IsAggregate() && offset < layout.StoreSize(f.Type(v)).Bytes {
		t, args := f.Type(v), f.Args(v)
		if t.Kind() == KindArray {
			stride := layout.AllocSize(f.Type(args[0])).Bytes
			v, offset = args[offset/stride], offset%stride
			continue
		}
		i := len(args) - 1
		for layout.FieldOffset(t, i).Bytes > offset {
			i--
		}
		v, offset = args[i], offset-layout.FieldOffset(t, i).Bytes
	}
	if offset >= layout.StoreSize(f.Type(v)).Bytes {
		return 0, 0
	}
	return v, offset
}

func (f *Func) byteAt(root Value, offset uint64) (byte, bool) {
	v, offset := f.leafAt(root, offset)
	switch f.Op(v) {
	case OpZero:
		return 0, true
	case OpString:
		return f.Bytes(v)[offset], true
	case OpConstInt:
		bits := f.Type(v).Bits()
		n, _ := f.Int64(v)
		shift := 8 * f.Module.Layout.significance(offset, uint64(bits/8))
		return byte(n >> shift), bits%8 == 0 && bits <= 64
	}
	return 0, false
}

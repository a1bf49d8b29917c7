package ir

import "slices"

// addedKey tells added intrinsics apart. A name without its type suffix may be called with many types.
type addedKey struct {
	name string
	typ  Type
}

// Undeclared returns the intrinsic with the given name and function type, for which the input has no
// declaration. Recent versions of LLVM need none.
func (m *Module) Undeclared(name string, t Type) *Global {
	m.symbols.mu.Lock()
	defer m.symbols.mu.Unlock()
	g := m.symbols.added[addedKey{name, t}]
	if g == nil {
		g = &Global{
			Name: name, Kind: Function, Type: m.PointerTo(t, m.Layout.ProgramSpace), ValueType: t,
			Intrinsic: LookupIntrinsic(name),
		}
		g.index = m.symbols.all.add(g)
		m.symbols.added[addedKey{name, t}] = g
	}
	return g
}

// Declared returns the intrinsics whose declarations edits of f have added to the module.
func (f *Func) Declared() []*Global { return f.declared }

// declare returns the function with the given name, adding it if the input lacks it. The function
// remembers the addition, so that a rollback or a clone prints only what it needs.
func (f *Func) declare(name string, t Type) *Global {
	if g := f.Module.NamedGlobal(name); g != nil {
		return g
	}
	g := f.Module.Undeclared(name, t)
	if n := len(f.declared); !slices.Contains(f.declared, g) {
		f.declared = append(f.declared, g)[:n]
		f.do(editDeclare, 0, uint32(n+1), 0)
	}
	return g
}

package ir

import "sync"

// declarations indexes what the compile units list, by the scope that it is declared in.
type declarations struct {
	once    sync.Once
	byScope map[Metadata][]Metadata
}

// DeclaredIn returns the variables of static storage, the types and the imported names that debug information lists for a
// whole unit, but which belong to a function, a class or a namespace.
func (m *Module) DeclaredIn(scope Metadata) []Metadata {
	d := &m.symbols.declared
	d.once.Do(func() {
		d.byScope = map[Metadata][]Metadata{}
		seen := map[Metadata]bool{}
		for _, g := range m.Globals {
			if unit := m.Node(g.Subprogram).Field("unit"); !seen[unit] {
				seen[unit] = true
				d.add(m, m.Node(unit))
			}
		}
	})
	return d.byScope[scope]
}

func (d *declarations) add(m *Module, unit Node) {
	for _, list := range []string{"globals", "enums", "retainedTypes", "imports"} {
		for md := range m.Node(unit.Field(list)).Operands() {
			if variable := m.Node(md).Field("var"); variable != "" {
				md = variable
			}
			if scope := m.Node(md).Field("scope"); scope != "" {
				d.byScope[scope] = append(d.byScope[scope], md)
			}
		}
	}
}

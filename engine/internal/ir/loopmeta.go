package ir

import (
	"iter"
	"slices"
)

// LoopProperties yields the name and the other operands of each entry in a loop's node.
func (m *Module) LoopProperties(id Metadata) iter.Seq2[string, []Metadata] {
	return func(yield func(string, []Metadata) bool) {
		for operand := range m.Node(id).Operands() {
			if name, operands := m.loopProperty(operand); name != "" && !yield(name, operands) {
				return
			}
		}
	}
}

func (m *Module) loopProperty(md Metadata) (name string, operands []Metadata) {
	node := m.Node(md)
	if operands = slices.Collect(node.Operands()); node.Kind != "" || len(operands) == 0 {
		return "", nil
	}
	return operands[0].Text(), operands[1:]
}

// ChangedLoopNode makes a loop's node from another, which may be none. It keeps the source locations
// and the entries whose names are not dropped, and then has the added ones.
func (f *Func) ChangedLoopNode(id Metadata, drop func(name string) bool, added ...Metadata) Metadata {
	var kept []Metadata
	for operand := range f.Module.Node(id).Operands() {
		if name, _ := f.Module.loopProperty(operand); operand != id && (name == "" || !drop(name)) {
			kept = append(kept, operand)
		}
	}
	return f.DistinctNode(append(kept, added...)...)
}

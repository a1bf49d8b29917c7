package irtext

import (
	"cmp"
	"maps"
	"slices"

	"scevscript/engine/internal/ir"
)

// defineNodes places each added node after the input's node with the next lower number. Nodes then
// end up in one order, over however many rounds of printing and reading they were added.
func defineNodes(patches []patch, m *ir.Module, src *source, added []ir.AddedNode) []patch {
	if len(added) == 0 {
		return patches
	}
	var defined []uint32
	for id, at := range src.nodes.small {
		if at.end != 0 {
			defined = append(defined, uint32(id))
		}
	}
	defined = slices.AppendSeq(defined, maps.Keys(src.nodes.large))
	slices.Sort(defined)
	slices.SortFunc(added, func(a, b ir.AddedNode) int { return cmp.Compare(a.ID, b.ID) })
	if len(defined) == 0 {
		patches = append(patches, patch{start: len(m.Text), end: len(m.Text), text: "\n"})
	}
	for _, node := range added {
		definition := string(node.Ref()) + " = " + node.Text
		at, text := len(m.Text), definition+"\n"
		if below, _ := slices.BinarySearch(defined, node.ID); below > 0 {
			at, text = int(src.nodes.get(defined[below-1]).end), "\n"+definition
		} else if len(defined) > 0 {
			at = src.firstNodeAt
		}
		patches = append(patches, patch{start: at, end: at, text: text})
	}
	return patches
}

package ir

import (
	"math"
	"slices"
	"strconv"
)

// An AddedNode is a distinct metadata node that an edit made. Unlike other new nodes it needs a number.
//
// Of n functions, the i-th takes the least free number that leaves i on division by n. So numbers do
// not depend on the order in which functions are edited, nor on whether the module was printed and
// read again in between.
type AddedNode struct {
	ID   uint32
	Text string // its definition
}

// Ref returns the node as an operand.
func (n AddedNode) Ref() Metadata { return Metadata("!" + strconv.FormatUint(uint64(n.ID), 10)) }

// AddedNodes returns the distinct nodes that edits of f have made, by rising number.
func (f *Func) AddedNodes() []AddedNode { return f.nodes }

// DistinctNode makes a tuple that equals no other, and whose first operand is itself. Loops and alias
// scopes are identified so.
func (f *Func) DistinctNode(operands ...Metadata) Metadata {
	m, n := f.Module, len(f.nodes)
	id, stride := uint64(f.Global.body), uint64(len(m.Funcs))
	if n > 0 {
		id = uint64(f.nodes[n-1].ID) + stride
	}
	for id < math.MaxInt32 && m.Source.MetadataText(uint32(id)) != "" {
		id += stride
	}
	if id >= math.MaxInt32 {
		panic("the function has used up its numbers for metadata nodes")
	}
	node := AddedNode{ID: uint32(id)}
	node.Text = "distinct " + string(Tuple(append([]Metadata{node.Ref()}, operands...)...))
	f.nodes = append(f.nodes, node)[:n]
	f.do(editNodes, 0, uint32(n+1), 0)
	return node.Ref()
}

// nodeText returns the definition of !id, or "".
func (m *Module) nodeText(id uint32) string {
	if text := m.Source.MetadataText(id); text != "" || len(m.Funcs) == 0 {
		return text
	}
	nodes := m.Funcs[int(id)%len(m.Funcs)].nodes
	if i, ok := slices.BinarySearchFunc(nodes, id, func(n AddedNode, id uint32) int { return int(n.ID) - int(id) }); ok {
		return nodes[i].Text
	}
	return ""
}

// MetadataArg returns a node as an argument of a call.
func (f *Func) MetadataArg(md Metadata) Value {
	return f.Const(&Instr{Op: OpMetadata, Type: MetadataType, Name: string(md)})
}

// SetBranchWeights gives each successor of a terminator its weight, scaled down if one needs it to fit.
func (f *Func) SetBranchWeights(v Value, weights ...uint64) {
	scale := slices.Max(weights)/math.MaxInt32 + 1
	operands := []Metadata{`!"branch_weights"`}
	for _, weight := range weights {
		operands = append(operands, Metadata("i32 "+strconv.FormatUint(weight/scale, 10)))
	}
	f.SetMetadata(v, "prof", Tuple(operands...))
}

package equiv

import (
	"fmt"
	"slices"
	"strings"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
)

// A Block is a block of the original or of the replacement.
type Block struct {
	Func  *ir.Func
	Block ir.Block
}

// ChangedBlocks returns the blocks of either function, in order, that have no like in the other. Names and debug
// information do not count. It leaves out blocks that no defined run can enter.
func (m *Modules) ChangedBlocks(before, after *ir.Func) []Block {
	if m.Same(before, after) {
		return nil
	}
	old, updated := describeBlocks(before), describeBlocks(after)
	if changed := slices.Concat(unmatched(old, updated), unmatched(updated, old)); changed != nil {
		return changed
	}
	return unmatched(updated, nil) // the change lies in attributes, or in what the function refers to
}

type describedBlock struct {
	Block
	text string
}

func unmatched(blocks, others []describedBlock) []Block {
	left := map[string]int{}
	for _, b := range others {
		left[b.text]++
	}
	for _, b := range blocks {
		left[b.text]--
	}
	var found []Block
	for _, b := range blocks {
		if left[b.text] < 0 && !isUndefined(b.Func, b.Block.Block) { // of several alike, any may be the new one
			found = append(found, b.Block)
		}
	}
	return found
}

func isUndefined(f *ir.Func, b ir.Block) bool {
	for v := range f.Instrs(b) {
		if f.Effects(v).Any(ir.MayNotContinue) {
			return false
		}
	}
	return f.Op(f.Terminator(b)) == ir.OpUnreachable
}

// describeBlocks spells each operand by the shape of its definition and by how many of that shape come earlier. So a
// change to a value marks the blocks that use it, but does not spread further.
func describeBlocks(f *ir.Func) []describedBlock {
	order := flow.Analyze(f).Order()
	labels, seen := map[ir.Value]string{}, map[string]int{}
	for i, p := range f.Params() {
		labels[p] = fmt.Sprint("parameter ", i)
	}
	for _, b := range order {
		for v := range f.Instrs(b) {
			shape := shapeOf(f, v)
			seen[shape]++
			labels[v] = fmt.Sprint(shape, " #", seen[shape])
		}
	}
	described := make([]describedBlock, len(order))
	for i, b := range order {
		var text strings.Builder
		for v := range f.Instrs(b) {
			fmt.Fprintln(&text, shapeOf(f, v), f.Flags(v), f.Align(v), f.Ranges(v), f.IsNoUndef(v))
			for _, arg := range f.Args(v) {
				text.WriteString(labels[arg] + ";")
			}
			for _, target := range f.Targets(v) {
				text.WriteString(labels[f.Terminator(target)] + shapeOf(f, f.FirstNonPhi(target)) + ";")
			}
		}
		described[i] = describedBlock{Block{f, b}, text.String()}
	}
	return described
}

func shapeOf(f *ir.Func, v ir.Value) string {
	types := f.Module.Types
	shape := fmt.Sprint(f.Op(v), " ", types.String(f.Type(v)))
	switch f.Op(v) {
	case ir.OpICmp, ir.OpFCmp:
		shape += f.Pred(v).String()
	case ir.OpGEP, ir.OpAlloca:
		shape += types.String(f.SourceType(v))
	case ir.OpExtractValue, ir.OpInsertValue:
		shape += fmt.Sprint(f.Indices(v))
	case ir.OpAtomicRMW:
		shape += f.RMWOp(v).String()
	default:
	}
	for _, arg := range f.Args(v) {
		if shape += ","; f.IsConst(arg) && f.Op(arg) != ir.OpMetadata {
			shape += irtext.Operand(f, arg)
		}
	}
	return shape
}

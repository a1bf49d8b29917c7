package engine

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"scevscript/engine/internal/ir"
)

// Metadata returns the entries of l's !llvm.loop, which is where "#pragma clang loop" ends up, such as
// "llvm.loop.unroll.count". Each is an int, a bool, or true if it has no number. If l's latches disagree it has none.
func (l Loop) Metadata() map[string]any {
	properties := map[string]any{}
	id := l.node()
	if id == "" {
		return properties
	}
	for name, operands := range l.fn.ir.Module.LoopProperties(id) {
		properties[name] = true
		if len(operands) != 1 {
			continue
		}
		n, isNumber := operands[0].Int()
		if small, fits := n.Int64(); isNumber && strings.HasPrefix(string(operands[0]), "i1 ") {
			properties[name] = small != 0
		} else if isNumber && fits {
			properties[name] = int(small)
		}
	}
	return properties
}

func (l Loop) node() ir.Metadata {
	nodes := slices.Compact(mapped(l.Latches(), func(b Block) ir.Metadata { return l.fn.ir.Metadata(l.fn.ir.Last(b.id), "llvm.loop") }))
	if len(nodes) != 1 {
		return ""
	}
	return nodes[0]
}

// SetMetadata changes some entries of what [Loop.Metadata] returns. Nil removes one. A name that ends in ".enable"
// takes a bool, as LLVM spells those.
func (l Loop) SetMetadata(changes map[string]any) error {
	if err := l.Err(); err != nil {
		return err
	}
	return l.fn.edit(func(f *ir.Func) error {
		id, err := changedLoopNode(f, l.node(), changes)
		for _, latch := range l.Latches() {
			f.SetMetadata(f.Last(latch.id), "llvm.loop", id)
		}
		return err
	})
}

// MarkLoop is [Loop.SetMetadata] for a loop that the edit makes, which has no handle yet. The changes are made to what
// the terminator of its latch carries, or if like is not zero, to the metadata that that loop has at present.
func (e *Editor) MarkLoop(latch Block, like Loop, changes map[string]any) error {
	return e.step(append(present(like.Header()), latch), func(f *ir.Func) error {
		old := f.Metadata(f.Last(latch.id), "llvm.loop")
		if !like.IsZero() {
			old = like.node()
		}
		id, err := changedLoopNode(f, old, changes)
		if err == nil {
			e.steps.MarkLoop(f.Last(latch.id), id)
		}
		return err
	})
}

func changedLoopNode(f *ir.Func, old ir.Metadata, changes map[string]any) (ir.Metadata, error) {
	var added []ir.Metadata
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		key := ir.Metadata(ir.AppendQuoted([]byte{'!'}, name))
		// llvm.loop.unroll.enable is a bare name, unlike those of the other transformations.
		takesBool := strings.HasSuffix(name, ".enable") && !strings.HasPrefix(name, "llvm.loop.unroll")
		switch value := changes[name].(type) {
		case nil:
		case bool:
			if takesBool {
				added = append(added, ir.Tuple(key, ir.Metadata("i1 "+strconv.FormatBool(value))))
			} else if value {
				added = append(added, ir.Tuple(key))
			}
		case int:
			if value < math.MinInt32 || value > math.MaxInt32 {
				return "", fmt.Errorf("%s must fit in 32 bits, which %d does not", name, value)
			}
			added = append(added, ir.Tuple(key, ir.Metadata("i32 "+strconv.Itoa(value))))
		default:
			return "", fmt.Errorf("%s must be an int or a bool, not %v", name, value)
		}
	}
	return f.ChangedLoopNode(old, func(name string) bool { _, changed := changes[name]; return changed }, added...), nil
}

// BranchWeights returns how often a terminator goes to each of its [Value.Targets], relative to the others, or nil.
func (v Value) BranchWeights() []uint32 {
	if v.Block().IsZero() || !v.fn.ir.Op(v.id).IsTerminator() {
		return nil
	}
	return v.fn.ir.BranchWeights(v.id)
}

// SetBranchWeights replaces what [Value.BranchWeights] returns, scaled down if need be.
func (v Value) SetBranchWeights(weights []uint64) error {
	return v.editValue(func(f *ir.Func) error {
		switch targets := len(f.Targets(v.id)); {
		case !f.IsInstr(v.id) || !f.Op(v.id).IsTerminator() || targets < 2:
			return fmt.Errorf("%s does not choose between blocks", v)
		case len(weights) == 0:
			f.SetMetadata(v.id, "prof", "")
		case len(weights) != targets:
			return fmt.Errorf("`%s` needs %d weights, not %d", v, targets, len(weights))
		default:
			f.SetBranchWeights(v.id, weights...)
		}
		return nil
	})
}

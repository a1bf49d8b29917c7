package proof

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A Publisher is the right to add to a Base. Whoever holds only the Base can ask, and cannot change any answer.
type Publisher struct{ *Base }

// Publish records that a comparison holds from a point on.
func (kb Publisher) Publish(c Comparison, since Point) { kb.PublishTested(c, since, false) }

// PublishTested is publish for a comparison whose sides a branch may have tested, so that they are not poison.
func (kb Publisher) PublishTested(c Comparison, since Point, tested bool) {
	c, ok := kb.OnIntegers(c)
	if !ok || kb.X.Bits(c.Left) > MaxBits {
		return
	}
	f := fact{kb.Narrowed(c), since, kb.place(since), tested}
	var buffer [maxKeys]expr.Expr
	for i, key := range kb.keysOf(&buffer, f.Comparison) {
		if kb.node(key).about == 0 {
			kb.about = append(kb.about, nil)
			kb.node(key).about = uint32(len(kb.about))
		}
		list := &kb.about[kb.node(key).about-1]
		end := kb.factsUpTo(*list, f.place)
		if i == 0 {
			if slices.ContainsFunc((*list)[max(0, end-nearFacts):end], func(id factID) bool { return kb.facts[id] == f }) {
				return
			}
			kb.facts = append(kb.facts, f)
			kb.version++
		}
		*list = slices.Insert(*list, end, factID(len(kb.facts)-1))
		kb.filed = append(kb.filed, kb.node(key).about-1)
	}
}

// PublishFlags records that a recurrence does not wrap in any iteration that runs.
func (kb Publisher) PublishFlags(rec expr.Expr, flags Flags) {
	if n := kb.node(rec); !n.published.Has(flags) {
		n.published |= flags
		n.flagsTime, n.rangeTime = 0, 0
		kb.version++
	}
}

// PublishLeaf returns v as a leaf, and publishes a range and a number of trailing zeros that v has unless it is poison.
// Working these out while mapping, operands first, keeps later questions from walking chains of instructions.
func (kb Publisher) PublishLeaf(v ir.Value, r apint.Range, zeros int) expr.Expr {
	return kb.PublishRange(kb.X.Unknown(v), r, zeros)
}

// PublishRange is PublishLeaf for a leaf of any kind.
func (kb Publisher) PublishRange(leaf expr.Expr, r apint.Range, zeros int) expr.Expr {
	if kb.X.Kind(leaf).IsLeaf() {
		width := kb.X.Bits(leaf)
		zeros = max(zeros, kb.TrailingZeros(leaf))
		kb.storeRange(leaf, alignRange(kb.RangeOf(leaf).Meet(r, width), zeros, width))
		kb.version++
		n := kb.node(leaf)
		n.zeros, n.bounded = uint16(zeros), true
	}
	return leaf
}

// Changed notes that more is now known about l.
func (kb Publisher) Changed(l flow.Loop) {
	kb.loops[l].changed = kb.clock
	kb.clock++
	kb.version++
}

// PublishLimit records the most backedges that any run of l takes.
func (kb Publisher) PublishLimit(l flow.Loop, limit Limit) { kb.loops[l].Limit = limit }

// TakeUnfolded reports whether an extension of one of l's recurrences has failed to fold since the last call.
func (kb Publisher) TakeUnfolded(l flow.Loop) (unfolded bool) {
	unfolded, kb.loops[l].unfolded = kb.loops[l].unfolded, false
	return unfolded
}

// A Mark is a moment in the publishing of facts.
type Mark struct{ facts, filed int32 }

// Mark returns the present moment.
func (kb Publisher) Mark() Mark { return Mark{int32(len(kb.facts)), int32(len(kb.filed))} }

// Retract takes back all that was published since a mark, at which the schedule had come to an index in the graph's
// order. It was about the blocks from there on, so its facts end their lists, and the rest goes with the retired nodes.
func (kb Publisher) Retract(mark Mark, from int) {
	for _, list := range kb.filed[mark.filed:] {
		kb.about[list] = kb.about[list][:len(kb.about[list])-1]
	}
	kb.facts, kb.filed = kb.facts[:mark.facts], kb.filed[:mark.filed]
	kb.X.Retire(from)
	kb.version++
}

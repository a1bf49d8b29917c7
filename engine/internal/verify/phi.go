package verify

import "scevscript/engine/internal/ir"

func (c *checker) phi(v ir.Value, b ir.Block) bool {
	f := c.f
	if t := f.Type(v); !t.IsFirstClass() || t == ir.Token {
		return c.fail(v, "is a phi, which cannot have type %s", c.types.String(t))
	}
	if !c.entriesMatchPlainly(v, b) && !c.entriesMatch(v, b) {
		return false
	}
	for i, arg := range f.Args(v) {
		if !c.hasType(v, arg, f.Type(v)) {
			return false
		}
		if !c.g.DominatesUse(f, arg, ir.Use{User: v, Index: i}) {
			return c.fail(v, "takes %s from %s, which its definition does not dominate", c.describe(arg), f.BlockRef(f.Targets(v)[i]))
		}
	}
	return true
}

// entriesMatchPlainly settles the usual case without predecessor lists: each
// edge comes from a different, reachable block.
func (c *checker) entriesMatchPlainly(v ir.Value, b ir.Block) bool {
	preds, entries := c.g.Preds(b), c.f.Targets(v)
	if c.blocks == nil || len(entries) != len(preds) || len(entries) != int(c.blocks[b].edges) {
		return false
	}
	for _, pred := range preds {
		c.blocks[pred].awaited = v
	}
	for _, from := range entries {
		if c.blocks[from].awaited != v {
			return false
		}
		c.blocks[from].awaited = 0
	}
	return true
}

// entriesMatch checks for one entry to each edge, with one value to each block.
func (c *checker) entriesMatch(v ir.Value, b ir.Block) bool {
	f := c.f
	lacking, values := map[ir.Block]int{}, map[ir.Block]ir.Value{}
	for _, pred := range f.Preds(b) {
		lacking[pred]++
	}
	for i, from := range f.Targets(v) {
		n, isPred := lacking[from]
		switch {
		case !isPred:
			return c.fail(v, "has an entry for %s, which is not a predecessor of %s", f.BlockRef(from), f.BlockRef(b))
		case n == 0:
			return c.fail(v, "has more entries for %s than there are edges from it", f.BlockRef(from))
		case values[from] != 0 && values[from] != f.Arg(v, i):
			return c.fail(v, "takes two different values from %s", f.BlockRef(from))
		}
		lacking[from], values[from] = n-1, f.Arg(v, i)
	}
	for _, pred := range f.Preds(b) {
		if lacking[pred] > 0 {
			return c.fail(v, "lacks an entry for an edge from %s", f.BlockRef(pred))
		}
	}
	return true
}

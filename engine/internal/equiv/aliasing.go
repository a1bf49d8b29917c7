package equiv

import (
	"slices"

	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
)

// The interpreter does not know the promises that a program makes about aliasing, and a scenario may well break one.
// The original is then undefined, and a difference means nothing. So a run that differs is played again under a watcher
// that errs on the side of suspicion.

// maxWatchedBytes bounds the memory of that watcher.
const maxWatchedBytes = 1 << 20

// A promise is what one access says about the others.
type promise struct {
	tag, scopes, apart ir.Metadata // !tbaa, !alias.scope and !noalias
	writes             bool
}

type aliasWatcher struct {
	module *ir.Module
	seen   map[uint64][]promise // by address
	broken bool
}

type aliasFrame struct {
	*aliasWatcher
	frame *interp.Frame
}

// mayBreakAliasing reports whether a scenario may break what f or its callees promise by metadata or by noalias.
func (c *checker) mayBreakAliasing(s *interp.Scenario) bool {
	w := &aliasWatcher{module: c.before.Module, seen: map[uint64][]promise{}}
	opts := c.interpreter
	opts.Steps, opts.Watch = c.longSteps(), func(frame *interp.Frame) interp.Watcher {
		w.broken = w.broken || sharesNoAliasArgument(frame)
		return aliasFrame{w, frame}
	}
	interp.New(c.replays, w.module, opts).Play(c.before, s)
	return w.broken
}

func sharesNoAliasArgument(frame *interp.Frame) bool {
	f := frame.Func
	return slices.ContainsFunc(f.Params(), func(p ir.Value) bool {
		return f.ValueAttrs(p).Has(ir.NoAlias) && slices.ContainsFunc(f.Params(), func(q ir.Value) bool {
			readOnly := f.ValueAttrs(p).Has(ir.NoWrite) && f.ValueAttrs(q).Has(ir.NoWrite)
			return q != p && f.Type(q).IsPointer() && !readOnly && frame.ShareInput(p, q)
		})
	})
}

func (aliasFrame) Edge(_, _ ir.Block) {}

func (w aliasFrame) Before(v ir.Value) {
	f := w.frame.Func
	address, t := f.Access(v)
	if address == 0 || w.broken || !w.frame.IsInput(address) {
		return
	}
	now := promise{f.Metadata(v, "tbaa"), f.Metadata(v, "alias.scope"), f.Metadata(v, "noalias"), f.Op(v) != ir.OpLoad}
	if now.tag == "" && now.scopes == "" && now.apart == "" {
		return
	}
	start := w.frame.Value(address).Bits.Low64()
	for at := start; at < start+f.Module.Layout.StoreSize(t).Bytes; at++ {
		if !slices.Contains(w.seen[at], now) {
			w.broken = w.broken || len(w.seen) > maxWatchedBytes || slices.ContainsFunc(w.seen[at], func(earlier promise) bool { return w.conflict(earlier, now) })
			w.seen[at] = append(w.seen[at], now)
		}
	}
}

func (w *aliasWatcher) conflict(a, b promise) bool {
	overlap := func(x, y ir.Metadata) bool {
		return slices.ContainsFunc(w.operands(x), func(scope ir.Metadata) bool { return slices.Contains(w.operands(y), scope) })
	}
	typed := a.tag != "" && b.tag != "" && a.tag != b.tag && !w.covers(a.tag, b.tag) && !w.covers(b.tag, a.tag)
	return (a.writes || b.writes) && (typed || overlap(a.scopes, b.apart) || overlap(b.scopes, a.apart))
}

func (w *aliasWatcher) operands(md ir.Metadata) []ir.Metadata {
	return slices.Collect(w.module.Node(md).Operands())
}

// covers reports whether a tag is that of a plain scalar, whose type is the other's or one of its ancestors.
func (w *aliasWatcher) covers(tag, other ir.Metadata) bool {
	const base, access, parent, maxDepth = 0, 1, 1, 32
	a, b := w.operands(tag), w.operands(other)
	if len(a) <= access || len(b) <= access || a[base] != a[access] {
		return false
	}
	for t, depth := b[access], 0; depth < maxDepth; depth++ {
		node := w.operands(t)
		if t == a[access] || len(node) <= parent {
			return t == a[access]
		}
		t = node[parent]
	}
	return false
}

package memory

import (
	"slices"

	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// Accesses returns the instructions of l, at any depth, that may read or write memory, in the graph's order.
func (m *Function) Accesses(l flow.Loop) []ir.Value { return m.inLoop(&m.accesses, l) }

// Writers returns the instructions of l, at any depth, that may change what is read from a location. Freeing it is no
// change, since nothing may read it afterwards.
func (m *Function) Writers(loc Location, l flow.Loop) (writers []ir.Value) {
	if m.isConstant(&loc) {
		return nil
	}
	for _, w := range m.inLoop(&m.writes, l) {
		if m.affects(w, &loc, l, writes) {
			writers = append(writers, w)
		}
	}
	return writers
}

// WritersOf returns the Writers of all that an instruction reads.
func (m *Function) WritersOf(reader ir.Value, l flow.Loop) []ir.Value {
	read := slices.DeleteFunc(m.Reads(reader), func(loc Location) bool { return m.isConstant(&loc) })
	if m.f.Op(reader) == ir.OpLoad && !IsPlain(m.f, reader) {
		read = []Location{m.Of(reader)}
	}
	return slices.DeleteFunc(slices.Clone(m.inLoop(&m.writes, l)), func(w ir.Value) bool {
		return !slices.ContainsFunc(read, func(loc Location) bool { return m.affects(w, &loc, l, writes) })
	})
}

// Written reports whether there are Writers. It says so too of a loop with too many writes to look through.
func (m *Function) Written(loc Location, l flow.Loop) bool {
	all := m.inLoop(&m.writes, l)
	if len(all) == 0 || m.isConstant(&loc) {
		return false
	}
	return len(all) > maxWrites || slices.ContainsFunc(all, func(w ir.Value) bool { return m.affects(w, &loc, l, writes) })
}

// Interacts reports whether l may do something that counts as progress, given what its callees' bodies show.
func (m *Function) Interacts(l flow.Loop) bool {
	return slices.ContainsFunc(m.Accesses(l), func(v ir.Value) bool {
		if !interacts(m.f, v) {
			return false
		}
		s := m.summaryAt(v)
		return s.interacts || !s.precise
	})
}

// interacts goes by the declaration alone. Of the library, only what computes or works on strings is known not to lock.
func interacts(f *ir.Func, v ir.Value) bool {
	if !behaviour.IsProgress(f, v, f.Effects(v)) {
		return false
	}
	if !f.Op(v).IsCall() {
		return true
	}
	r, _ := libraryRoutine(f, v)
	return r.traits&(pure|pointsIntoFirst) == 0 || r.traits&usesStreams != 0
}

// Reads returns the locations that an instruction may read.
func (m *Function) Reads(in ir.Value) (all []Location) {
	m.touches(in, reads, func(loc Location, _ effect) bool {
		all = append(all, loc)
		return false
	})
	return all
}

// Invariant reports whether v has one value whenever it is computed during one run of l, or for NoLoop during one call of
// the function.
func (m *Function) Invariant(v ir.Value, l flow.Loop) bool {
	own := m.g.LoopOfValue(v)
	switch {
	case m.isNew(v):
		return false
	case l == flow.NoLoop:
		return own == flow.NoLoop && !m.g.OnCycle(m.g.BlockOf(v))
	case !m.g.Contains(l, own):
		return true
	}
	outermost := m.InvariantIn(v)
	return outermost != flow.NoLoop && m.g.Contains(outermost, l)
}

// InvariantIn returns the outermost loop around v in which v is Invariant, or NoLoop.
func (m *Function) InvariantIn(v ir.Value) flow.Loop {
	if known := m.value(v).invariant; known != 0 {
		return known - 1
	}
	outermost := flow.NoLoop
	if l := m.g.LoopOfValue(v); l != flow.NoLoop && m.mayRepeat(v) {
		for ; l != flow.NoLoop && m.repeatsIn(v, l); l = m.g.Parent(l) {
			outermost = l
		}
	}
	m.value(v).invariant = outermost + 1
	return outermost
}

// mayRepeat reports whether v's result depends only on its operands and on what it reads.
func (m *Function) mayRepeat(v ir.Value) bool {
	f := m.f
	switch op := f.Op(v); op {
	case ir.OpLoad:
		return IsPlain(f, v)
	case ir.OpPtrToInt, ir.OpPtrToAddr: // a collector may move the object
		return !f.Module.Layout.IsNonIntegral(f.Type(f.Arg(v, 0)))
	case ir.OpCall, ir.OpInvoke:
		return !f.IsCoroutine() && m.onlyComputes(v)
	case ir.OpGEP, ir.OpICmp, ir.OpFCmp, ir.OpFNeg, ir.OpSelect, ir.OpExtractValue, ir.OpExtractElement:
		return f.Flags(v)&ir.FastMath == 0
	default: // fast arithmetic may round differently each time
		return (op.IsBinary() || op.IsCast()) && f.Flags(v)&ir.FastMath == 0
	}
}

// onlyComputes reports whether a call gives the same result when its arguments and the memory that it reads are the same.
func (m *Function) onlyComputes(call ir.Value) bool {
	f := m.f
	if f.CalledFunc(call) == nil || f.Effects(call).Any(ir.IsConvergent) || len(f.CallSite(call).Bundles) > 0 {
		return false
	}
	if s := m.summaryAt(call); s.precise {
		return s.repeatable
	}
	return repeatable(f, call)
}

// repeatable is onlyComputes by the declaration alone.
func repeatable(f *ir.Func, call ir.Value) bool {
	if r, known := libraryRoutine(f, call); known {
		return r.traits&pure != 0 && f.CallAttrs(call)&ir.StrictFP == 0
	}
	return !f.Effects(call).Any(ir.Writes|ir.IsConvergent) && !allocates(f, call) && f.CalledFunc(call) != nil
}

func (m *Function) repeatsIn(v ir.Value, l flow.Loop) bool {
	if slices.ContainsFunc(m.f.Args(v), func(operand ir.Value) bool { return !m.Invariant(operand, l) || isUndef(m.f, operand) }) {
		return false
	}
	if m.f.Op(v) == ir.OpLoad {
		return !m.Written(m.Of(v), l)
	}
	return !m.f.Op(v).IsCall() || !m.touches(v, reads, func(loc Location, _ effect) bool { return m.Written(loc, l) })
}

func isUndef(f *ir.Func, v ir.Value) bool { return f.Op(v) == ir.OpUndef }

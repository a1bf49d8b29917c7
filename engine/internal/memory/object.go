package memory

import (
	"slices"

	"scevscript/engine/internal/ir"
)

// pointers holds what the instructions of one function say about its pointers, without its control flow.
type pointers struct {
	f       *ir.Func
	objects []ir.Value // by value; none until asked
	tags    recentTags
}

// Object returns what a pointer is based on: a stack slot, a global, a parameter, or whatever instruction produced a
// pointer from elsewhere, such as a load, a call, or a phi of different objects. An access through the pointer lies in the
// allocation that this value leads to, whatever the offsets between them and with or without inbounds.
func (m *Function) Object(pointer ir.Value) ir.Value { return m.addressOf(pointer).object }

func (p *pointers) object(pointer ir.Value) ir.Value {
	if n := p.f.NumValues(); len(p.objects) < n {
		p.objects = append(p.objects, make([]ir.Value, n-len(p.objects))...)
	}
	if known := p.objects[pointer]; known != 0 {
		return known
	}
	var buffer [8]ir.Value
	path, v := buffer[:0], pointer
	for p.objects[v] == 0 {
		p.objects[v], path = v, append(path, v) // this also ends a cycle, which unreachable code may have
		if from := p.derivedFrom(v); from != 0 {
			v = from
		} else if isMerge(p.f, v) {
			p.objects[v] = p.mergedObject(v)
		}
	}
	for _, step := range path {
		p.objects[step] = p.objects[v]
	}
	return p.objects[pointer]
}

// derivedFrom returns the one pointer that v is computed from, or none.
func (p *pointers) derivedFrom(v ir.Value) ir.Value {
	f := p.f
	switch op := f.Op(v); {
	case !f.Type(v).IsPointer():
	case op == ir.OpGEP, op == ir.OpBitCast && f.Type(f.Arg(v, 0)).IsPointer():
		return f.Arg(v, 0)
	case op.IsCall():
		if id := f.Intrinsic(v); id == ir.PtrMask || id == ir.ThreadLocalAddress {
			return f.Arg(v, 0)
		}
		if routine, known := libraryRoutine(f, v); known && routine.traits&pointsIntoFirst != 0 {
			return f.Arg(v, 0)
		}
	}
	return 0
}

func isMerge(f *ir.Func, v ir.Value) bool {
	return (f.Op(v) == ir.OpPhi || f.Op(v) == ir.OpSelect) && f.Type(v).IsPointer()
}

// mergedObject returns the one object that all inputs of a phi or select lead to, or else the merge itself. It reads no
// memo, so that its limit cannot depend on earlier questions.
func (p *pointers) mergedObject(merge ir.Value) ir.Value {
	f := p.f
	var buffer [maxMerged]ir.Value
	seen, only := append(buffer[:0], merge), ir.Value(0)
	for i := 0; i < len(seen); i++ {
		inputs := f.Args(seen[i])
		if f.Op(seen[i]) == ir.OpSelect {
			inputs = inputs[1:]
		}
		for _, v := range inputs {
			for steps := 0; p.derivedFrom(v) != 0; steps++ {
				if v = p.derivedFrom(v); steps == maxSteps {
					return merge
				}
			}
			switch {
			case v == only || leadsNowhere(f, v) || slices.Contains(seen, v):
			case isMerge(f, v) && len(seen) < maxMerged:
				seen = append(seen, v)
			case isMerge(f, v) || only != 0:
				return merge
			default:
				only = v
			}
		}
	}
	if only == 0 {
		return merge
	}
	return only
}

// leadsNowhere reports whether any access based on v is undefined.
func leadsNowhere(f *ir.Func, v ir.Value) bool {
	switch f.Op(v) {
	case ir.OpUndef, ir.OpPoison:
		return true
	case ir.OpNull:
		return f.Module.Types.AddrSpace(f.Type(v)) == 0 && !f.Attrs().Has(ir.NullPointerIsValid)
	}
	return false
}

// An objectKind says what else can lead to the memory of a Location.
type objectKind uint8

const (
	// These three are exclusive: until they escape, only pointers based on them lead there.
	stackSlot  objectKind = iota // an alloca, or a parameter passed by value
	allocation                   // the result of an allocator
	restricted                   // a noalias parameter, as far as memory that is written goes
	variable                     // a global variable
	foreign                      // any other pointer: it leads to whatever had escaped when it was made
	errno                        // the C library's errno
	streams                      // its FILE objects and their buffers
	hidden                       // whatever else the module cannot name
	shared                       // all that has escaped, and all global variables
	everything
)

func (k objectKind) exclusive() bool { return k <= restricted }

// kindOf classifies the result of Object.
func (m *Function) kindOf(object ir.Value) objectKind {
	f := m.f
	switch op := f.Op(object); {
	case op == ir.OpAlloca, op == ir.OpParam && f.ValueAttrs(object).ByVal != 0:
		return stackSlot
	case op == ir.OpParam && f.ValueAttrs(object).Has(ir.NoAlias):
		return restricted
	case op == ir.OpGlobal && f.GlobalOf(object).Kind == ir.Variable:
		return variable
	case op.IsCall() && (allocates(f, object) || m.summaryAt(object).allocates):
		return allocation
	}
	return foreign
}

// allocates reports whether a call is declared to return new memory.
func allocates(f *ir.Func, call ir.Value) bool {
	routine, _ := libraryRoutine(f, call)
	return routine.traits&returnsNew != 0 || f.ValueAttrs(call).Has(ir.NoAlias)
}

// Separate reports whether two pointers are known to lead to different objects. The promise of noalias covers only memory
// that is written, and constant globals may be merged, so those rules apply only if one of the two is written through.
func (m *Function) Separate(a, b ir.Value, written bool) bool {
	return m.separate(m.Around(a), m.Around(b), written)
}

func (m *Function) separate(a, b Location, written bool) bool {
	if a.kind > b.kind {
		a, b = b, a
	}
	switch {
	case b.kind == everything || a.sameObject(&b):
		return false
	case a.kind == restricted && !written:
		return false
	case a.kind.exclusive() && (b.kind <= variable || b.kind == errno || !m.escapedBy(a.object, b.since)):
		return true
	case a.kind.exclusive() && m.heldBeforeEscape(b.since, a.object):
		return true
	case a.kind == foreign && m.isSole(a.object), b.kind == foreign && m.isSole(b.object):
		return true
	case a.kind != variable || b.kind == shared:
		return false
	case b.kind == variable:
		return written || !a.global.Constant || !b.global.Constant
	case b.kind == errno:
		return a.global.Name != "errno"
	}
	return m.view.usage(a.global).private
}

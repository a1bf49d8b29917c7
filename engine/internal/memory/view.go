package memory

import (
	"reflect"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// Trust says which facts about the rest of the program an analysis may use.
type Trust uint8

const (
	// Strict uses what holds for any arguments and any memory: the bodies of callees that no linker can exchange. It is what
	// a transformation may rely on.
	Strict Trust = iota
	// Informed also uses bodies that may be exchanged for an equivalent copy, other modules of a whole program, what all
	// callers pass, which globals are never written or pointed to, and that streams call nothing back.
	Informed
)

// A View is a Program as one analysis sees it. It remembers its answers, and so can tell when an edit has outdated them.
type View struct {
	program *Program
	trust   Trust
	epoch   int
	// presumed says that some answer so far might have been different under Strict.
	presumed, presumedCallers bool

	summaries map[calleeKey]*summary
	usages    map[*ir.Global]usage
	arguments map[parameter]passed
	pointees  map[parameter]pointees
}

type calleeKey struct {
	module *ir.Module
	global *ir.Global
}

// View returns a new view of p.
func (p *Program) View(trust Trust) *View { return &View{program: p, trust: trust, epoch: -1} }

// Presumed reports whether any answer so far has gone beyond what a Strict view would have said.
func (v *View) Presumed() bool { return v.presumed }

// presumes reports whether the view is Informed, for a caller that will rely on that.
func (v *View) presumes() bool {
	v.presumed = v.presumed || v.trust == Informed
	return v.trust == Informed
}

// Current reports whether every answer so far still holds, as of the program's last Refresh.
func (v *View) Current() bool {
	if len(v.summaries)+len(v.usages)+len(v.arguments)+len(v.pointees) == 0 {
		return true
	}
	p := v.program
	p.lock()
	defer p.mu.Unlock()
	if v.epoch == p.epoch {
		return true
	}
	for key, s := range v.summaries {
		if !reflect.DeepEqual(s, p.summaryOf(key, v.trust)) {
			return false
		}
	}
	for g, u := range v.usages {
		if u != p.usageOf(g) {
			return false
		}
	}
	for param, bounds := range v.arguments {
		if bounds != p.passedTo(param) {
			return false
		}
	}
	for param, objects := range v.pointees {
		if objects != p.pointeesOf(param) {
			return false
		}
	}
	v.epoch = p.epoch
	return true
}

// remembered returns the view's answer to a question, which it puts to the program the first time.
func remembered[K comparable, V any](v *View, answers *map[K]V, key K, ask func(K) V) V {
	answer, known := (*answers)[key]
	if !known {
		v.program.lock()
		defer v.program.mu.Unlock()
		if *answers == nil {
			*answers = map[K]V{}
		}
		answer = ask(key)
		(*answers)[key] = answer
	}
	return answer
}

func (v *View) canonical(g *ir.Global) *ir.Global { return v.program.canonical(g) }

func (v *View) usage(g *ir.Global) usage {
	if v.trust == Strict || !v.program.encloses(g) {
		return usage{}
	}
	u := remembered(v, &v.usages, g, v.program.usageOf)
	v.presumed = v.presumed || u.private
	return u
}

// summaryAt returns the summary of the function that v calls. It is not precise for any other instruction.
func (m *Function) summaryAt(call ir.Value) *summary {
	v, g := m.view, summarised(m.f, call)
	if g == nil || v.program.bodies == nil || !g.Defined && v.program.symbols == nil {
		return &v.program.unknown
	}
	s := remembered(v, &v.summaries, calleeKey{m.f.Module, g}, func(key calleeKey) *summary { return v.program.summaryOf(key, v.trust) })
	v.presumed = v.presumed || s.presumed
	return s
}

// summarised returns the callee of a call whose effects are those of a body, if one can be found.
func summarised(f *ir.Func, call ir.Value) *ir.Global {
	g := f.CalledFunc(call)
	if g == nil || g.Intrinsic != ir.NotIntrinsic || len(f.CallSite(call).Bundles) > 0 || reenters(f, call) {
		return nil
	}
	if _, known := libraryRoutine(f, call); known {
		return nil
	}
	return g
}

// Passed returns an interval that holds, read as signed, what every caller passes for an integer parameter. It fails if
// the view is Strict, or unknown code may call the function.
func (m *Function) Passed(param ir.Value) (apint.Interval, bool) {
	v := m.view
	if v.trust == Strict || !v.program.encloses(m.f.Global) || !isSmallInt(m.f.Type(param)) {
		return apint.Interval{}, false
	}
	bounds := remembered(v, &v.arguments, parameter{m.f.Global, m.f.ParamIndex(param)}, v.program.passedTo)
	interval := apint.Interval{Lo: apint.New(bounds.least), Hi: apint.New(bounds.most)}
	known := bounds.known && !apint.Domain(m.f.Type(param).Bits(), true).Within(interval)
	v.presumed = v.presumed || known
	return interval, known
}

// Returned returns an interval that holds the integer result of a call, read as signed, if its callee's body shows one.
func (m *Function) Returned(call ir.Value) (apint.Interval, bool) {
	bounds := m.summaryAt(call).result
	return apint.Interval{Lo: apint.New(bounds.least), Hi: apint.New(bounds.most)}, bounds.known
}

// Initial returns the integer that a load of type t reads at an offset into the global variable at base, if nothing
// ever writes it.
func (m *Function) Initial(base ir.Value, offset uint64, t ir.Type) (apint.Int, bool) {
	if g, module := m.unchanging(base); g != nil {
		return module.InitialInt(g, offset, t)
	}
	return apint.Int{}, false
}

// InitialString is Initial for a C string.
func (m *Function) InitialString(base ir.Value, offset int64) (string, bool) {
	if g, module := m.unchanging(base); g != nil {
		return initialString(module, g, offset)
	}
	return "", false
}

func (m *Function) unchanging(base ir.Value) (*ir.Global, *ir.Module) {
	g, module := m.f.GlobalOf(base), m.f.Module
	if g == nil || g.Kind != ir.Variable {
		return nil, nil
	}
	if s := m.view.program.symbols[g.Name]; !g.Defined && s != nil && s.definitions == 1 && m.view.presumes() {
		g, module = s.global, s.module
	}
	if !g.Constant && !m.view.usage(m.view.canonical(g)).unwritten {
		return nil, nil
	}
	return g, module
}

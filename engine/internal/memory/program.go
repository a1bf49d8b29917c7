package memory

import (
	"reflect"
	"slices"
	"sync"

	"scevscript/engine/internal/ir"
)

// A Program holds what is known across functions: of one module, or of several that are all there is.
//
// It reads a body when it first needs it, so it serves one goroutine. Between Hold and Release it reads none, and serves
// any number.
type Program struct {
	modules []*ir.Module
	load    func(*ir.Func) error
	symbols map[string]*symbol // those that link, if the modules are the whole program
	bodies  map[*ir.Global]*body
	// makesStreams says that the program names a way to make a stream that calls back, or writes to memory of its own.
	makesStreams bool

	edited   []*body // whose digests await settle
	digested bool    // every body has a digest
	holds    int
	edits    int // that Refresh has seen

	tags sync.Map // from a tagKey

	mu        sync.Mutex
	epoch     int // advances when a digest changes
	summaries [2]map[*ir.Global]*summary
	census    *census
	unknown   summary // of a function without a body; never written
}

type body struct {
	f      *ir.Func
	digest *digest // or nil
	edited bool    // since the digest was made
}

// A symbol is a name that modules share.
type symbol struct {
	global      *ir.Global // a definition, if there is one
	module      *ir.Module
	definitions int
}

type tagKey struct {
	module    *ir.Module
	reference ir.Metadata
}

// NewProgram returns the program of one module, which unknown code may be linked with. It calls load to have a body
// parsed and verified.
func NewProgram(module *ir.Module, load func(*ir.Func) error) *Program {
	return newProgram([]*ir.Module{module}, load)
}

// WholeProgram returns the program that the modules make, given that no other code refers to their symbols but main.
func WholeProgram(modules []*ir.Module, load func(*ir.Func) error) *Program {
	p := newProgram(modules, load)
	p.symbols = map[string]*symbol{}
	for _, module := range modules {
		for _, g := range module.Globals {
			if g.Internal || g.Numbered {
				continue
			}
			s := p.symbols[g.Name]
			if s == nil {
				s = &symbol{global: g, module: module}
				p.symbols[g.Name] = s
			}
			if g.Defined {
				s.global, s.module = g, module
				s.definitions++
			}
		}
	}
	return p
}

func newProgram(modules []*ir.Module, load func(*ir.Func) error) *Program {
	p := &Program{modules: modules, load: load, bodies: map[*ir.Global]*body{}}
	for _, module := range modules {
		p.makesStreams = p.makesStreams || slices.ContainsFunc(module.Globals, func(g *ir.Global) bool { return makesStream(g.Name) })
		bodies := make([]body, len(module.Funcs))
		for i, f := range module.Funcs {
			bodies[i].f, p.bodies[f.Global] = f, &bodies[i]
		}
	}
	return p
}

// Refresh takes note of the edits since the last call. It does nothing while the program is held.
func (p *Program) Refresh() {
	if p.holds > 0 {
		return
	}
	for _, module := range p.modules {
		for _, f := range module.DrainEdited() {
			p.edits++
			if b := p.bodies[f.Global]; b != nil && b.digest != nil && !b.edited {
				b.edited = true
				p.edited = append(p.edited, b)
			}
		}
	}
}

// Edits returns a number that grows whenever Refresh finds that a body has been edited.
func (p *Program) Edits() int { return p.edits }

// settle digests the edited bodies again, and forgets all that was derived if one of them has changed.
func (p *Program) settle(each func(n int, job func(int))) {
	edited, changed := p.edited, make([]bool, len(p.edited))
	p.edited = nil
	each(len(edited), func(i int) {
		old := edited[i].digest
		edited[i].digest, edited[i].edited = p.digest(edited[i].f), false
		changed[i] = !reflect.DeepEqual(old, edited[i].digest)
	})
	if slices.Contains(changed, true) {
		p.epoch, p.summaries, p.census = p.epoch+1, [2]map[*ir.Global]*summary{}, nil
	}
}

func inTurn(n int, job func(int)) {
	for i := range n {
		job(i)
	}
}

// Hold fixes every answer as it is now, until Release, so that functions may be analysed and edited in parallel. It hands
// its work to each, which runs jobs 0 to n-1 on any goroutines.
func (p *Program) Hold(each func(n int, job func(int))) {
	p.Refresh()
	if p.holds++; p.holds > 1 {
		return
	}
	p.settle(each)
	if p.digested {
		return
	}
	for _, module := range p.modules {
		each(len(module.Funcs), func(i int) { p.digestOf(p.bodies[module.Funcs[i].Global]) })
	}
	p.digested = true
}

// Release ends a Hold.
func (p *Program) Release() { p.holds-- }

// lock begins a question that reads digests.
func (p *Program) lock() {
	p.mu.Lock()
	if len(p.edited) > 0 {
		p.settle(inTurn)
	}
}

func (p *Program) digestOf(b *body) *digest {
	if b.digest == nil {
		b.digest = p.digest(b.f)
	}
	return b.digest
}

// canonical returns the one global that stands for g in every module.
func (p *Program) canonical(g *ir.Global) *ir.Global {
	if s := p.symbols[g.Name]; s != nil && !g.Internal && !g.Numbered {
		return s.global
	}
	return g
}

// definition returns the body that a call of g in a module runs, or one that may be taken for it; or else nil.
func (p *Program) definition(module *ir.Module, g *ir.Global) *body {
	if s := p.symbols[g.Name]; !g.Defined && s != nil && s.definitions == 1 &&
		s.module.Types.String(s.global.ValueType) == module.Types.String(g.ValueType) {
		g = s.global
	}
	if !g.IsFinal() {
		return nil
	}
	return p.bodies[g]
}

// Definition returns the function that a call of g in a module runs, or nil if the program has no body for it.
func (p *Program) Definition(module *ir.Module, g *ir.Global) *ir.Func {
	if b := p.definition(module, g); b != nil {
		return b.f
	}
	return module.FuncOf(g)
}

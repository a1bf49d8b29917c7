package memory

import (
	"slices"

	"scevscript/engine/internal/ir"
)

// A census is what all bodies together do with the symbols that no other code can name.
type census struct {
	broken  bool
	taken   map[*ir.Global]bool
	written map[*ir.Global]bool
	given   map[parameter]*given

	// These are made on first need.
	callers  map[*ir.Func][]*ir.Func
	sites    map[*ir.Global][]siteOf
	pointees map[parameter]*direct
	escaping map[*body]map[int32]bool
}

type parameter struct {
	function *ir.Global
	index    int
}

// given is what the calls of a function pass for one integer parameter.
type given struct {
	bounds    passed // of the arguments that are not parameters, if there are any
	hasBounds bool
	forwarded []parameter
}

// usage says what the program does with a global variable.
type usage struct {
	private   bool // no pointer leads to it but those computed from its name in the same function
	unwritten bool // it is private, and keeps its initial value
}

// encloses reports whether all code that can name the canonical global g is in the program.
func (p *Program) encloses(g *ir.Global) bool {
	if p.bodies == nil || !g.IsFinal() || g.UsedByData || g.ExternallyInitialized {
		return false
	}
	if g.Internal {
		return true
	}
	// The C library calls its own functions by name, and would get a replacement.
	s := p.symbols[g.Name]
	return s != nil && s.definitions == 1 && !g.Inexact && g.Name != "main" && routineNamed(g.Name) == routine{}
}

func (p *Program) takeCensus() *census {
	if p.census != nil {
		return p.census
	}
	c := &census{taken: map[*ir.Global]bool{}, written: map[*ir.Global]bool{}, given: map[parameter]*given{}}
	for _, module := range p.modules {
		for _, g := range module.Globals {
			if g.UsedByData && !g.Defined {
				c.taken[p.canonical(g)] = true
			}
		}
		for _, f := range module.Funcs {
			d := p.digestOf(p.bodies[f.Global])
			c.broken = c.broken || d.broken
			for _, m := range d.mentions {
				if m.taken {
					c.taken[p.canonical(m.global)] = true
				} else {
					c.written[p.canonical(m.global)] = true
				}
			}
			for i := range d.calls {
				p.countCall(c, f, &d.calls[i])
			}
		}
	}
	p.census = c
	return c
}

func (p *Program) countCall(c *census, caller *ir.Func, call *site) {
	callee := p.canonical(call.callee)
	if !p.encloses(callee) {
		return
	}
	if p.definition(caller.Module, call.callee) == nil { // it is declared here with another type
		c.taken[callee] = true
	}
	for i, arg := range call.args {
		if !arg.integer && arg.from != fromNothing {
			continue
		}
		g := c.given[parameter{callee, i}]
		if g == nil {
			g = &given{}
			c.given[parameter{callee, i}] = g
		}
		switch from := (parameter{caller.Global, int(arg.index)}); {
		case arg.integer:
			if n := len(g.forwarded); n == 0 || g.forwarded[n-1] != from {
				g.forwarded = append(g.forwarded, from)
			}
		case g.hasBounds:
			g.bounds = g.bounds.join(arg.passed)
		default:
			g.bounds, g.hasBounds = arg.passed, true
		}
	}
}

func (p *Program) usageOf(g *ir.Global) usage {
	if g.Constant { // digests do not list these
		return usage{}
	}
	c := p.takeCensus()
	private := !c.broken && !c.taken[g]
	return usage{private, private && !c.written[g]}
}

// passedTo joins the arguments of all calls, and follows those that are parameters up to their own callers.
func (p *Program) passedTo(param parameter) passed {
	c := p.takeCensus()
	var all passed
	reached, first := []parameter{param}, true
	for i := 0; i < len(reached); i++ {
		g := c.given[reached[i]]
		if g == nil || g.hasBounds && !g.bounds.known || !p.seesAllCalls(c, reached[i].function) || !appendNew(&reached, g.forwarded) {
			return passed{}
		}
		if g.hasBounds && first {
			all, first = g.bounds, false
		} else if g.hasBounds {
			all = all.join(g.bounds)
		}
	}
	return all
}

func (p *Program) seesAllCalls(c *census, function *ir.Global) bool {
	return !c.broken && !c.taken[function] && p.encloses(function)
}

// appendNew adds the parameters that have not been reached yet, and reports whether they are still few enough.
func appendNew(reached *[]parameter, more []parameter) bool {
	for _, param := range more {
		if !slices.Contains(*reached, param) {
			if *reached = append(*reached, param); len(*reached) > maxParameters {
				return false
			}
		}
	}
	return true
}

// Callers returns the functions with a call whose Definition is f, each once, in the order of the modules.
func (p *Program) Callers(f *ir.Func) []*ir.Func {
	p.lock()
	defer p.mu.Unlock()
	c := p.takeCensus()
	if c.callers != nil {
		return c.callers[f]
	}
	c.callers = map[*ir.Func][]*ir.Func{}
	for _, module := range p.modules {
		for _, caller := range module.Funcs {
			d := p.bodies[caller.Global].digest
			called := slices.Clone(d.alsoCalls)
			for i := range d.calls {
				called = append(called, d.calls[i].callee)
			}
			for _, g := range called {
				callee := p.Definition(module, g)
				if known := c.callers[callee]; callee != nil && (len(known) == 0 || known[len(known)-1] != caller) {
					c.callers[callee] = append(known, caller)
				}
			}
		}
	}
	return c.callers[f]
}

// AddressTaken returns the functions with a body that a pointer can lead to, without the help of unknown code.
func (p *Program) AddressTaken() (found []*ir.Func) {
	p.lock()
	defer p.mu.Unlock()
	c := p.takeCensus()
	for _, module := range p.modules {
		for _, f := range module.Funcs {
			if c.broken || f.Global.UsedByData || c.taken[p.canonical(f.Global)] {
				found = append(found, f)
			}
		}
	}
	return found
}

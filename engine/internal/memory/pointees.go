package memory

import (
	"slices"

	"scevscript/engine/internal/ir"
)

// pointees is what the callers of a function let one pointer parameter lead to.
//
// A parameter is sole if each call passes a stack slot or a new allocation that never escapes, or such a parameter of the
// caller, and passes it only once. While the function runs nothing else then leads to that object: no other parameter, no
// pointer from memory, and no unknown code. This is how a C program usually hands its context down.
type pointees struct {
	largest int64 // the size of the largest object, or 0 if that is unknown
	sole    bool
}

// direct is the pointees that the calls name themselves, and the parameters that they pass on.
type direct struct {
	pointees
	unsized   bool
	forwarded []parameter
}

// A siteOf is a call with the body that it is in.
type siteOf struct {
	*site
	caller *body
}

// Largest returns the size of the largest object that any caller lets a pointer parameter lead to. It fails if the view
// is Strict, or unknown code may call the function.
func (m *Function) Largest(param ir.Value) (int64, bool) {
	size := m.pointeesOf(param).largest
	return size, size > 0 && m.view.presumesCallers()
}

// isSole reports whether an object is a sole parameter.
func (m *Function) isSole(object ir.Value) bool {
	return m.pointeesOf(object).sole && m.view.presumesCallers()
}

func (m *Function) pointeesOf(param ir.Value) pointees {
	v := m.view
	if v.trust == Strict || m.f.Op(param) != ir.OpParam || !v.program.encloses(m.f.Global) {
		return pointees{}
	}
	return remembered(v, &v.pointees, parameter{m.f.Global, m.f.ParamIndex(param)}, v.program.pointeesOf)
}

func (v *View) presumesCallers() bool {
	v.presumedCallers = true
	return v.presumes()
}

// PresumedCallers reports whether any answer so far rests on the objects that the callers pass.
func (v *View) PresumedCallers() bool { return v.presumedCallers }

// pointeesOf follows a parameter up to the callers that name its objects.
func (p *Program) pointeesOf(param parameter) pointees {
	c := p.takeCensus()
	all, unsized := pointees{sole: true}, false
	for reached, i := []parameter{param}, 0; i < len(reached) && (all.sole || !unsized); i++ {
		if !p.seesAllCalls(c, reached[i].function) {
			return pointees{}
		}
		given := p.directPointees(c, reached[i])
		if !appendNew(&reached, given.forwarded) {
			return pointees{}
		}
		all, unsized = pointees{max(all.largest, given.largest), all.sole && given.sole}, unsized || given.unsized
	}
	if unsized {
		all.largest = 0
	}
	return all
}

func (p *Program) directPointees(c *census, param parameter) *direct {
	if c.sites == nil {
		p.listSites(c)
	}
	given := c.pointees[param]
	if given != nil {
		return given
	}
	sites := c.sites[param.function]
	given = &direct{pointees: pointees{sole: len(sites) > 0}}
	for _, call := range sites {
		arg := call.args[param.index]
		switch from := (parameter{call.caller.f.Global, int(arg.index)}); arg.from {
		case fromNothing:
			continue
		case fromParam:
			if len(given.forwarded) <= maxParameters && !slices.Contains(given.forwarded, from) {
				given.forwarded = append(given.forwarded, from)
			}
			given.sole = given.sole && !arg.twice
			continue
		case fromSite:
			maker := &call.caller.digest.calls[arg.index]
			made := p.summaryOf(calleeKey{call.caller.f.Module, maker.callee}, Informed)
			arg.size, given.sole = maker.sizeOfResult(made).bytes(), given.sole && made.allocates
		}
		given.largest, given.unsized = max(given.largest, arg.size), given.unsized || arg.size == 0
		given.sole = given.sole && arg.local != 0 && !arg.twice && !p.escapingLocals(c, call.caller)[arg.local]
	}
	// A parameter that its own function lets escape is not sole from then on, nor in what that function calls.
	given.sole = given.sole && !p.summaryOf(calleeKey{p.bodies[param.function].f.Module, param.function}, Informed).keeps(param.index)
	c.pointees[param] = given
	return given
}

func (p *Program) listSites(c *census) {
	c.sites, c.pointees, c.escaping = map[*ir.Global][]siteOf{}, map[parameter]*direct{}, map[*body]map[int32]bool{}
	for _, module := range p.modules {
		for _, f := range module.Funcs {
			caller := p.bodies[f.Global]
			for i := range caller.digest.calls {
				if callee := p.canonical(caller.digest.calls[i].callee); p.encloses(callee) {
					c.sites[callee] = append(c.sites[callee], siteOf{&caller.digest.calls[i], caller})
				}
			}
		}
	}
}

// escapingLocals returns those objects of a body's own that it passes to a call, and that escape anywhere in it.
func (p *Program) escapingLocals(c *census, b *body) map[int32]bool {
	escaping := c.escaping[b]
	if escaping != nil {
		return escaping
	}
	escaping = map[int32]bool{}
	for _, local := range b.digest.leaking {
		escaping[local] = true
	}
	for _, call := range b.digest.calls {
		for i, arg := range call.args {
			if arg.local != 0 && arg.kept && !escaping[arg.local] && p.summaryOf(calleeKey{b.f.Module, call.callee}, Informed).keeps(i) {
				escaping[arg.local] = true
			}
		}
	}
	c.escaping[b] = escaping
	return escaping
}

// describeObject says of a pointer argument what pointeesOf needs.
func (d *digester) describeObject(arg *argument, call ir.Value, i int) {
	f, object := d.f, d.object(d.f.Arg(call, i))
	for j, other := range f.CallArgs(call) {
		arg.twice = arg.twice || j != i && f.Type(other).IsPointer() && d.object(other) == object
	}
	switch arg.from {
	case fromStack, fromAllocator, fromSite:
		if d.locals == nil {
			d.locals = map[ir.Value]int32{}
		}
		if d.locals[object] == 0 {
			d.locals[object] = int32(len(d.locals) + 1)
		}
		arg.local, arg.size = d.locals[object], d.sizeOf(object)
	case fromGlobal:
		arg.size = d.sizeOf(object)
	case fromMemory: // it may be the result of a site that comes later in the text
		d.escaped = append(d.escaped, object)
	}
}

// listLeaking ends the digest of what escapes by the body's own instructions.
func (d *digester) listLeaking() {
	for _, object := range d.escaped {
		if local := d.locals[object]; local != 0 {
			d.leaking = append(d.leaking, local)
		}
	}
	slices.Sort(d.leaking)
	d.leaking = slices.Compact(d.leaking)
}

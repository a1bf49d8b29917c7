package source

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A Scope holds the names that the source could use at one point.
type Scope struct {
	*Func
	At ir.Value // variables and memory are read just before this instruction

	where    position
	entered  *Statement // the loop that is being entered, if any
	isEntry  bool       // the function is being entered
	scopes   []ir.Metadata
	visible  []*variable
	declared map[string]bool
}

// A Holder is a variable, or a field of one, with the value that it has.
type Holder struct {
	Phrase
	Value   ir.Value // it may be wider than the variable, which then has its low bits
	Changes bool     // the loop that is being entered assigns to it
}

// Before returns the names that are valid just before an instruction, as the user's own code sees them.
func (s *Func) Before(v ir.Value) *Scope {
	if !s.described {
		return &Scope{Func: s, At: v}
	}
	where, _ := s.outOfLibrary(s.positionOf(v))
	if where.scope == "" {
		where = position{scope: s.f.Global.Subprogram}
	}
	return s.scopeAt(v, where)
}

// OnEntry returns the names that are valid when the function is called: its parameters, and the globals.
func (s *Func) OnEntry() *Scope {
	sc := &Scope{Func: s, At: s.f.First(s.f.Entry()), isEntry: true, declared: map[string]bool{}}
	if s.described {
		sc.scopes = []ir.Metadata{s.f.Global.Subprogram}
		for _, v := range s.variablesOf("") {
			if v.isParam && !v.artificial {
				sc.visible, sc.declared[v.name] = append(sc.visible, v), true
			}
		}
	}
	return sc
}

// Entering returns the names that are valid where a loop statement is entered, after a for's first clause.
func (s *Func) Entering(l flow.Loop) *Scope {
	statement := s.Statement(l)
	if !s.described || statement.start.scope == "" {
		return &Scope{Func: s, At: statement.Entry}
	}
	where, _ := s.outOfLibrary(statement.start)
	sc := s.scopeAt(statement.Entry, where)
	sc.entered = statement
	return sc
}

// scopeAt finds the variables that are declared around a position, and not hidden by another of the same name.
func (s *Func) scopeAt(at ir.Value, where position) *Scope {
	sc := &Scope{Func: s, At: at, where: where, scopes: s.enclosing(where.scope), declared: map[string]bool{}}
	inScope := func(v *variable, scope ir.Metadata) bool {
		return v.scope == scope && (v.line <= where.line || v.isParam || where.line == 0)
	}
	unrecorded := s.retainedAround(where.scope) // one that is never assigned has no record, but still hides others
	for _, scope := range sc.scopes {
		inner := len(sc.visible)
		for _, v := range s.variablesOf(where.frame) {
			if inScope(v, scope) && !sc.declared[v.name] {
				sc.visible = append(sc.visible, v)
			}
		}
		for _, v := range slices.Concat(sc.visible[inner:], unrecorded) {
			sc.declared[v.name] = sc.declared[v.name] || inScope(v, scope)
		}
	}
	// Rust's compiler calls the hidden state of every for loop "iter".
	sc.visible = slices.DeleteFunc(sc.visible, func(v *variable) bool {
		return v.artificial || s.language == rust && v.name == "iter" || sc.hides(v.name, max(v.line, 1), "")
	})
	sc.visible = append(sc.visible, sc.capturedVariables()...)
	return sc
}

// retainedAround returns the variables that the function around a scope lists.
func (s *Func) retainedAround(scope ir.Metadata) []*variable {
	list := s.subprogram(scope).Field("retainedNodes")
	found, ok := s.retained[list]
	if !ok {
		for md := range s.m.Node(list).Operands() {
			if s.m.Node(md).Kind == "DILocalVariable" {
				found = append(found, s.readVariable(md))
			}
		}
		s.retained[list] = found
	}
	return found
}

// declares reports whether the function hides a name from outside it.
func (sc *Scope) declares(name string) bool { return sc.declared[name] || sc.hides(name, 0, "") }

// Holders returns the integers and pointers whose values are known and not constant, innermost scope first.
func (sc *Scope) Holders() (holders []Holder) {
	for _, v := range sc.visible {
		if v.home != 0 && !sc.isEntry {
			continue
		}
		parts := v.parts()
		if v.home != 0 {
			parts = []part{{}}
		}
		for _, p := range parts {
			value := sc.valueOf(v, p)
			if value == 0 || sc.f.IsConst(value) && !sc.f.Type(value).IsPointer() {
				continue
			}
			if phrase, ok := sc.phraseOf(v, p, sc.f.Type(value)); ok && (phrase.Bits > 0 || phrase.IsPointer()) {
				holders = append(holders, Holder{phrase, value, sc.changes(v)})
			}
		}
	}
	return holders
}

func (sc *Scope) valueOf(v *variable, p part) ir.Value {
	if sc.isEntry {
		return sc.argument(v, p)
	}
	if sc.entered != nil && len(v.assignments) > 1 && sc.sankPast(sc.entered, v) || sc.mayBeStale(v) {
		return 0
	}
	value := sc.valueAt(v, p, sc.At)
	if value == 0 && sc.entered != nil && len(sc.entered.Guards) > 0 {
		return sc.beforeStep(v, p)
	}
	if op := sc.f.Op(value); value == 0 || op == ir.OpUndef || op == ir.OpPoison {
		return 0
	}
	if st := sc.entered; st != nil && sc.f.Op(value) == ir.OpPhi && sc.g.InLoop(sc.g.LoopOfValue(value), sc.g.Header(st.loop)) && sc.lagsBehind(value) {
		return 0
	}
	// Rotation copies the test in front of the loop, and with it any assignment in the test, as in while (n--).
	if st := sc.entered; st != nil && len(st.Guards) > 0 && sc.f.IsInstr(value) && sc.changes(v) && st.mayBeInTest(sc.Func, value) {
		return 0
	}
	return value
}

// beforeStep returns what a variable held before the guard of a loop such as while (n--) stepped it. LLVM makes one
// step of the guard's and the loop's, at the top of the loop, and leaves a record that computes the guard's. If two
// different statements had stepped it, the joint step would have lost its column.
func (sc *Scope) beforeStep(v *variable, p part) ir.Value {
	f, st := sc.f, sc.entered
	i := sc.lastIn(v, p, f.BlockOf(sc.At), sc.At)
	if i < 0 || v.assignments[i].from == 0 || st.start.compare(st.end) == 0 || sc.language == rust {
		return 0
	}
	old, header := v.assignments[i].from, sc.g.Header(st.loop)
	if i == 0 || v.assignments[i-1].valueOf(p) != old || !sc.g.Dominates(f.BlockOf(v.assignments[i-1].before), f.BlockOf(sc.At)) {
		return 0
	}
	for _, a := range v.assignments {
		step := a.valueOf(p)
		if f.Op(step) != ir.OpAdd || f.BlockOf(step) != header || f.Op(f.Arg(step, 0)) != ir.OpPhi {
			continue
		}
		at, ok := sc.seenIn(st.start.frame, step)
		if inputs := f.Args(f.Arg(step, 0)); ok && at.column != 0 && at.line == st.start.line && slices.Contains(inputs, old) && slices.Contains(inputs, step) {
			return old
		}
	}
	return 0
}

// argument returns the parameter that a part of a variable starts as.
func (sc *Scope) argument(v *variable, p part) ir.Value {
	var value ir.Value
	if v.home != 0 {
		for store := range sc.f.Instrs(sc.f.Entry()) {
			if address, _ := sc.f.Access(store); address == v.home && sc.f.Op(store) == ir.OpStore {
				value = sc.f.Arg(store, 0)
				break
			}
		}
	} else if i := slices.IndexFunc(v.assignments, func(a assignment) bool { return a.overlaps(p) }); sc.g.BlockOf(v.assignments[i].before) == sc.f.Entry() {
		value = v.assignments[i].valueOf(p)
	}
	if value == 0 || sc.f.Op(value) != ir.OpParam {
		return 0
	}
	return value
}

func (sc *Scope) changes(v *variable) bool {
	return sc.entered != nil && slices.ContainsFunc(v.assignments, func(a assignment) bool {
		return sc.g.InLoop(sc.entered.loop, sc.g.BlockOf(a.before))
	})
}

func (sc *Scope) phraseOf(v *variable, p part, value ir.Type) (Phrase, bool) {
	t := sc.typeOf(v.typ)
	if t.kind == integer && p == (part{}) && value.IsInt() && int64(value.Bits()) > 8*t.size { // a counter that has been widened
		return typed(v.name, Postfix, t), true
	}
	return sc.Read(Phrase{Text: v.name, typ: t, isObject: true}, Offset{Constant: p.offset}, value)
}

// Object returns the variable that lives at an address, for Read.
func (sc *Scope) Object(address ir.Value) (Phrase, bool) {
	if address == 0 {
		return Phrase{}, false
	} else if global := sc.f.GlobalOf(address); global != nil {
		return sc.Global(global)
	}
	for _, v := range sc.visible {
		if v.home == address && (!sc.isEntry || sc.f.Op(address) == ir.OpParam) {
			return Phrase{Text: v.name, typ: sc.typeOf(v.typ), isObject: true}, true
		}
	}
	return Phrase{}, false
}

// Result returns the name of a function of C, with the type of its result, for a call to be written after it.
func (sc *Scope) Result(callee *ir.Global, t ir.Type) (Phrase, bool) {
	if callee == nil || !isIdentifier(callee.Name) || sc.declares(callee.Name) || sc.language == rust {
		return Phrase{}, false
	}
	for md := range sc.m.Node(sc.m.Node(sc.m.Node(callee.Subprogram).Field("type")).Field("types")).Operands() {
		return typed(callee.Name, Postfix, sc.typeOf(md)), sc.holds(sc.typeOf(md), t)
	}
	return Phrase{Text: callee.Name, Bits: t.Bits(), Untyped: true}, t.IsInt()
}

// isIdentifier reports whether a symbol is a name of the source as it stands, and not a mangled one.
func isIdentifier(symbol string) bool {
	for i, c := range symbol {
		if c != '_' && (c|0x20 < 'a' || c|0x20 > 'z') && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return symbol != "" && (len(symbol) < 2 || symbol[:2] != "_Z" && symbol[:2] != "_R")
}

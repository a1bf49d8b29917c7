package source

import (
	"slices"
	"strings"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A variable is one of the source's, in one frame.
type variable struct {
	name       string
	scope      ir.Metadata
	line       int
	isParam    bool
	number     int // of a parameter, from 1
	artificial bool
	typ        ir.Metadata

	home        ir.Value     // where it lives, if that is in memory
	assignments []assignment // in the order of the graph's positions
}

// An assignment is a debug record: from here on, some bytes of a variable hold a value.
type assignment struct {
	before ir.Value // the instruction that it precedes
	value  ir.Value // none if the value is lost, or has to be computed
	from   ir.Value // what it is computed from
	part
}

// A part is some bytes of a variable. The zero part is all of it.
type part struct{ offset, size int64 }

func (p part) overlaps(q part) bool {
	return p.size == 0 || q.size == 0 || p.offset < q.offset+q.size && q.offset < p.offset+p.size
}

// variablesOf returns the variables of a frame, in the order of their first records.
func (s *Func) variablesOf(frame ir.Metadata) []*variable {
	if s.variables != nil {
		return s.variables[frame]
	}
	type key struct{ frame, variable ir.Metadata }
	found := map[key]*variable{}
	s.variables = map[ir.Metadata][]*variable{}
	var records []ir.Record
	for _, b := range s.g.Order() {
		for v := range s.f.Instrs(b) {
			records = s.f.AppendRecords(records[:0], v)
			for _, r := range records {
				d := s.f.Debug(r)
				if d.Kind == ir.DebugLabel {
					continue
				}
				k := key{s.position(recordLocation(d)).frame, d.Variable}
				if found[k] == nil {
					found[k] = s.readVariable(d.Variable)
					s.variables[k.frame] = append(s.variables[k.frame], found[k])
				}
				s.note(found[k], d, v)
			}
		}
	}
	return s.variables[frame]
}

// recordLocation returns the location of a debug record, which its text ends with.
func recordLocation(d ir.Debug) ir.Metadata {
	if d.IsCall {
		_, after, _ := strings.Cut(d.Tail, "!dbg")
		return ir.Metadata(strings.TrimSpace(after))
	}
	return ir.Metadata(strings.Trim(strings.TrimSuffix(strings.TrimSpace(d.Tail), ")"), ", "))
}

func (s *Func) readVariable(md ir.Metadata) *variable {
	node := s.m.Node(md)
	v := &variable{
		name: node.Field("name").Text(), scope: node.Field("scope"), line: int(number(node.Field("line"))),
		isParam: node.Field("arg") != "", number: int(number(node.Field("arg"))), typ: node.Field("type"),
	}
	v.artificial = v.name == "" || strings.Contains(string(node.Field("flags")), "Artificial") && v.name != "this"
	return v
}

// note adds what a record says of a variable.
func (s *Func) note(v *variable, d ir.Debug, before ir.Value) {
	a := assignment{before: before}
	ops := slices.Collect(s.m.Node(d.Expr).Operands())
	if n := len(ops) - 3; n >= 0 && ops[n] == "DW_OP_LLVM_fragment" {
		ops, a.part = ops[:n], part{number(ops[n+1]) / 8, number(ops[n+2]) / 8}
	}
	var value ir.Value
	if len(d.Args) == 1 && !d.List && !s.f.Erased(d.Args[0]) {
		value = d.Args[0]
	}
	switch whole := a.part == (part{}); {
	case d.Kind == ir.DebugAssign && s.f.Op(d.Address) == ir.OpAlloca && whole && len(slices.Collect(s.m.Node(d.AddressExpr).Operands())) == 0:
		v.home = d.Address
	case d.Kind == ir.DebugDeclare && whole && len(ops) == 0:
		v.home = value
	case whole && len(ops) == 1 && ops[0] == "DW_OP_deref" && (s.f.Op(value) == ir.OpAlloca || s.isPassedInMemory(v, value)):
		v.home = value
	case s.mayHaveAbsorbedUse(value, v, s.position(recordLocation(d)).frame):
	case d.Kind != ir.DebugDeclare && len(ops) == 0:
		a.value = value
	case d.Kind != ir.DebugDeclare:
		a.from = value
	}
	v.assignments = append(v.assignments, a)
}

// mayHaveAbsorbedUse reports whether a record may be untrue. Where the only use of a phi is an operation such as n*8,
// LLVM moves that into the phi's inputs, and leaves the records saying that the new phi is n. Such an input has no
// record of its own, and stands later in the source than the variable.
func (s *Func) mayHaveAbsorbedUse(phi ir.Value, v *variable, frame ir.Metadata) bool {
	f := s.f
	if f.Op(phi) != ir.OpPhi || s.g.IsHeader(f.BlockOf(phi)) {
		return false
	}
	return slices.ContainsFunc(f.Args(phi), func(input ir.Value) bool {
		if !f.Op(input).IsIntBinary() && f.Op(input) != ir.OpGEP || !f.IsInstr(input) || len(f.DebugUses(input)) > 0 {
			return false
		}
		p, located := s.seenIn(frame, input)
		return located && (p.line > v.line || s.positionOf(input).frame != frame)
	})
}

// isPassedInMemory reports whether v is a parameter of a class type that the caller has put at an address.
func (s *Func) isPassedInMemory(v *variable, address ir.Value) bool {
	return v.isParam && len(v.assignments) == 0 && s.language == cpp && s.f.Op(address) == ir.OpParam && s.typeOf(v.typ).kind == record
}

// lastIn returns the index of the last assignment to a part that lies in b, no later than an instruction, or -1.
func (s *Func) lastIn(v *variable, p part, b ir.Block, at ir.Value) int {
	i, _ := slices.BinarySearchFunc(v.assignments, s.g.Position(at)+1, func(a assignment, position int) int {
		return s.g.Position(a.before) - position
	})
	for i--; i >= 0 && s.g.BlockOf(v.assignments[i].before) == b; i-- {
		if v.assignments[i].overlaps(p) {
			return i
		}
	}
	return -1
}

// valueAt returns the value that a part of a variable has just before an instruction, or none. The nearest
// dominating record is not enough: a variable that is dead at a join gets no record there, whatever the branches
// gave it. So every path back must end at an assignment of the same value. That value cannot have been computed
// anew since, for then the path from its first computation would meet no such assignment.
func (s *Func) valueAt(v *variable, p part, at ir.Value) (value ir.Value) {
	start := s.g.BlockOf(at)
	if i := s.lastIn(v, p, start, at); i >= 0 {
		return v.assignments[i].valueOf(p)
	}
	if only := v.assignments[0]; len(v.assignments) == 1 {
		if b := s.g.BlockOf(only.before); b != start && s.g.Dominates(b, start) {
			return only.valueOf(p)
		}
		return 0
	}
	seen := map[ir.Block]bool{}
	for pending := slices.Clone(s.g.Preds(start)); len(pending) > 0; {
		b := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; seen[b] {
			continue
		}
		seen[b] = true
		i := s.lastIn(v, p, b, s.f.Terminator(b))
		switch {
		case i < 0 && (b == s.f.Entry() || len(seen) > maxSearch):
			return 0
		case i < 0:
			pending = append(pending, s.g.Preds(b)...)
		case v.assignments[i].valueOf(p) == 0, value != 0 && value != v.assignments[i].value:
			return 0
		default:
			value = v.assignments[i].value
		}
	}
	return value
}

func (a assignment) valueOf(p part) ir.Value {
	if a.part != p {
		return 0
	}
	return a.value
}

func (v *variable) parts() (parts []part) {
	for _, a := range v.assignments {
		if a.value != 0 && !slices.Contains(parts, a.part) {
			parts = append(parts, a.part)
		}
	}
	return parts
}

// Sole returns the variable of the function's own code that holds v and never anything else, and so names it
// wherever it is in scope.
func (s *Func) Sole(v ir.Value) (Phrase, bool) {
	if !s.described {
		return Phrase{}, false
	}
	for _, variable := range s.variablesOf("") {
		other := func(a assignment) bool { return a.value != v || a.part != part{} }
		if t := s.typeOf(variable.typ); !variable.artificial && !slices.ContainsFunc(variable.assignments, other) && s.holds(t, s.f.Type(v)) {
			return typed(variable.name, Postfix, t), true
		}
	}
	return Phrase{}, false
}

// Carrier returns the variable that a loop's phi stands for, of the frame that the user's line for the loop is in.
func (s *Func) Carrier(phi ir.Value, l flow.Loop) (Phrase, bool) {
	if !s.described {
		return Phrase{}, false
	}
	where, _ := s.outOfLibrary(s.Statement(l).start)
	for _, variable := range s.variablesOf(where.frame) {
		takes := func(a assignment) bool { return a.value == phi && a.part == part{} }
		if !variable.artificial && slices.ContainsFunc(variable.assignments, takes) {
			return typed(variable.name, Postfix, s.typeOf(variable.typ)), true
		}
	}
	return Phrase{}, false
}

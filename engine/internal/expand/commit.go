package expand

import (
	"cmp"
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/loopform"
	"scevscript/engine/internal/memory"
)

// insertions lists the instructions that commits have made, by what they compute. It mentions no expression, so it
// outlasts an analysis.
type insertions struct {
	latest  map[computation]int32 // an index into entries, plus one
	entries []insertion
}

type computation struct {
	instruction
	args [3]ir.Value
}

type insertion struct {
	value   ir.Value
	flags   ir.Flags // those that it was made with
	earlier int32
}

// computation describes a step whose operands all exist.
func (p *Plan) computation(s *Step) (c computation, ok bool) {
	c.instruction = s.instruction
	for i, o := range s.Operands() {
		if c.args[i] = p.Value(o); c.args[i] == 0 {
			return c, false
		}
	}
	return c, true
}

// alreadyMade returns an instruction from an earlier commit that can stand in for a step at a position, or none.
func (p *Plan) alreadyMade(s *Step, at Position) ir.Value {
	x := p.owner
	if s.sharing != shared || len(x.inserted.entries) == 0 {
		return 0
	}
	c, ok := p.computation(s)
	if !ok {
		return 0
	}
	for i, n := x.inserted.latest[c], 0; i != 0 && n < maxCandidates; n++ {
		entry := x.inserted.entries[i-1]
		v := entry.value
		if !x.f.Erased(v) && entry.flags.Has(x.f.Flags(v)) &&
			(s.Op == ir.OpPhi || x.g.Available(x.f, v, at.Position) && x.g.Contains(x.g.LoopOf(x.f.BlockOf(v)), at.Loop)) {
			return v
		}
		i = entry.earlier
	}
	return 0
}

func (l *insertions) add(c computation, v ir.Value, flags ir.Flags) {
	if l.latest == nil {
		l.latest = map[computation]int32{}
	}
	l.entries = append(l.entries, insertion{v, flags, l.latest[c]})
	l.latest[c] = int32(len(l.entries))
}

// Commit carries out a legal plan, once, and returns its value; an illegal plan gives none. Since the plan was made,
// nothing that it mentions may have been erased.
func (p *Plan) Commit() ir.Value {
	if p.Why != "" || p.committed != 0 {
		return p.committed
	}
	x := p.owner
	x.catchUp()
	for _, v := range p.strip {
		x.f.SetFlags(v, x.f.Flags(v)&^ir.PoisonFlags)
		x.history.mark(v, stripped)
	}
	var escaping []ir.Value
	for i := range p.Steps {
		escaping = p.commitStep(i, escaping)
	}
	x.history.seen = x.f.Checkpoint()
	p.committed = x.keepClosed(p.Value(p.result), p.Use, escaping)
	return p.committed
}

// commitStep makes or finds one instruction, and appends the operands that it takes out of their loops to escaping.
func (p *Plan) commitStep(i int, escaping []ir.Value) []ir.Value {
	x, s := p.owner, &p.Steps[i]
	if s.value = p.alreadyMade(s, s.At); s.value != 0 {
		if s.Op == ir.OpPhi {
			p.Steps[i+1].closes = 0
		}
		return escaping
	}
	c, _ := p.computation(s)
	args, name := c.args[:len(s.Operands())], s.name
	if p.result == ^Operand(i) && s.sharing != private {
		name = cmp.Or(p.Request.Name, name)
	}
	if s.closes != 0 && name == "" {
		name = x.f.Hint(args[0], "next")
	}
	s.value = x.insert(s, args, name)
	if s.closes != 0 {
		x.connect(args[0], p.Value(p.Steps[i-1].Args[0]), s.value)
		if !x.g.Contains(s.At.Loop, p.Steps[i-1].At.Loop) { // the increment stands in an inner loop
			escaping = append(escaping, s.value)
		}
	}
	p.record(s, c)
	for _, arg := range args {
		if x.escapes(arg, s.At) {
			escaping = append(escaping, arg)
		}
	}
	return escaping
}

func (p *Plan) record(s *Step, c computation) {
	x := p.owner
	x.noteCarried(c.args[:], s.At.Loop)
	if s.sharing == private {
		return
	}
	if !s.readsMemory() { // insertions outlast edits to memory
		x.inserted.add(c, s.value, s.flags)
	}
	if s.equals == expr.None {
		return
	}
	x.recordEqual(s.equals, fact{existing(s.value), s.guard})
	if s.Op == ir.OpPhi && s.guard.Block == 0 && x.index != nil && x.x.IsAffine(s.equals, s.At.Loop) && len(p.strip) == 0 {
		x.index.loops[s.At.Loop].addVariable(loopVariable{s.value, s.equals, true})
	}
}

func (x *Expander) insert(s *Step, args []ir.Value, name string) ir.Value {
	if s.Op == ir.OpPhi {
		return x.f.Insert(x.f.Before(x.f.FirstNonPhi(s.header)), ir.Instr{Op: ir.OpPhi, Type: s.Type, Name: name})
	}
	b := x.f.Builder(s.At.Position)
	if s.Op == ir.OpCall && s.readsMemory() {
		return b.Call(memory.DeclareStrLen(x.f), args, nil, name)
	}
	if s.Op == ir.OpCall {
		return b.Intrinsic(s.Intrinsic, s.Type, args, cmp.Or(name, s.Opcode()))
	}
	return b.Insert(ir.Instr{Op: s.Op, Type: s.Type, Flags: s.flags, Pred: s.Pred, Source: s.source, Align: s.align, Args: args, Name: name})
}

// connect gives a new phi one entry for each edge into its header.
func (x *Expander) connect(phi, start, increment ir.Value) {
	header := x.f.BlockOf(phi)
	preds := x.f.Preds(header)
	var buffer [4]ir.Value
	args := buffer[:0]
	for _, pred := range preds {
		if x.g.InLoop(x.g.LoopOf(header), pred) {
			args = append(args, increment)
		} else {
			args = append(args, start)
		}
	}
	x.f.SetOperands(phi, args, preds)
}

func (x *Expander) escapes(v ir.Value, at Position) bool {
	return !x.g.Contains(x.g.LoopOf(x.f.BlockOf(v)), at.Loop)
}

// keepClosed routes the values that a commit took out of their loops through exit phis, and returns what stands for
// the result at its use.
func (x *Expander) keepClosed(result ir.Value, use Position, escaping []ir.Value) ir.Value {
	var user ir.Value
	if x.escapes(result, use) {
		user, escaping = x.f.Builder(use.Position).Freeze(result, ""), append(escaping, result)
	}
	if len(escaping) == 0 {
		return result
	}
	slices.SortFunc(escaping, x.f.Compare)
	loopform.Close(x.f, x.g, slices.Compact(escaping)...)
	if user != 0 {
		result = x.f.Arg(user, 0)
		x.f.Erase(user)
	}
	return result
}

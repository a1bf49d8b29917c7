package ssa

import "scevscript/engine/internal/ir"

// maxJoinRounds bounds the search for trivial joins. One that it misses is merely a redundant phi.
const maxJoinRounds = 4

// shadowed is a definition that holds again once the walk leaves a block's subtree.
type shadowed struct {
	block    ir.Block
	variable *variable
	previous definition
}

// rename visits the dominator tree in preorder, and finds what each load and
// each input of a join sees.
func (p *promotion) rename() {
	f, g := p.f, p.g
	preorder := make([]ir.Block, len(g.Order()))
	for _, b := range g.Order() {
		preorder[g.TreeIndex(b)-1] = b
	}
	var stack []shadowed
	for _, b := range preorder {
		for n := len(stack); n > 0 && !g.Dominates(stack[n-1].block, b); n-- {
			stack[n-1].variable.current, stack = stack[n-1].previous, stack[:n-1]
		}
		define := func(v *variable, d definition) {
			stack, v.current = append(stack, shadowed{b, v, v.current}), d
		}
		for _, j := range p.joinsAt[b] {
			define(p.joins[j].variable, ^definition(j))
		}
		for v := range f.Instrs(b) {
			if variable := p.accessed(v); variable != nil && f.Op(v) == ir.OpLoad {
				p.loaded[v] = variable.current
			} else if variable != nil {
				define(variable, p.seenThroughLoad(f.Arg(v, 0)))
			}
		}
		p.feedJoins(b)
	}
}

func (p *promotion) seenThroughLoad(v ir.Value) definition {
	if p.loaded[v] != 0 {
		return p.loaded[v]
	}
	return definition(v)
}

func (p *promotion) feedJoins(from ir.Block) {
	for _, to := range p.g.Succs(from) {
		i, _ := p.predIndex(to, from)
		for _, j := range p.joinsAt[to] {
			p.joins[j].inputs[i] = p.joins[j].variable.current
		}
	}
}

// resolve looks through trivial joins, and shortens the way for the next time.
func (p *promotion) resolve(d definition) definition {
	end := d
	for end < 0 && p.joins[^end].same != 0 {
		end = p.joins[^end].same
	}
	for d != end {
		j := &p.joins[^d]
		d, j.same = j.same, end
	}
	return end
}

func (p *promotion) findTrivialJoins() {
	for round, found := 0, true; found && round < maxJoinRounds; round++ {
		found = false
		for _, b := range p.g.Order() {
			for _, i := range p.joinsAt[b] {
				if j := &p.joins[i]; j.same == 0 {
					j.same = p.soleInput(i)
					found = found || j.same != 0
				}
			}
		}
	}
}

func (p *promotion) soleInput(join int32) (sole definition) {
	for _, input := range p.joins[join].inputs {
		if input = p.resolve(input); input != ^definition(join) && input != sole {
			if sole != 0 {
				return 0
			}
			sole = input
		}
	}
	return sole
}

func (p *promotion) makePhis() {
	f := p.f
	for b := range f.Blocks() {
		at := f.Before(f.FirstNonPhi(b))
		for _, i := range p.joinsAt[b] {
			if j := &p.joins[i]; j.same == 0 {
				j.phi = f.Insert(at, ir.Instr{Op: ir.OpPhi, Type: f.SourceType(j.variable.alloca), Name: j.variable.name})
			}
		}
	}
	for _, j := range p.joins {
		if j.phi != 0 {
			p.fillPhi(j)
		}
	}
}

func (p *promotion) fillPhi(j join) {
	f := p.f
	preds := f.Preds(j.block)
	args := make([]ir.Value, len(preds))
	for k, pred := range preds {
		var input definition
		if i, reachable := p.predIndex(j.block, pred); reachable {
			input = j.inputs[i]
		}
		args[k] = p.value(input, f.Type(j.phi))
	}
	f.SetOperands(j.phi, args, preds)
	if at, ok := f.AtStart(j.block); ok {
		p.describe(j.variable, j.phi, at.Before)
	}
}

// value returns the value of a definition, or poison for none, which only unreachable code sees.
func (p *promotion) value(d definition, t ir.Type) ir.Value {
	if d = p.resolve(d); d < 0 {
		d = definition(p.joins[^d].phi)
	}
	if d == 0 {
		return p.f.Poison(t)
	}
	return ir.Value(d)
}

// describe tells a debugger that the variable has the value v from an instruction on.
func (p *promotion) describe(variable *variable, v, before ir.Value) {
	for _, declare := range variable.declares {
		held := v
		if !describesWholeSlot(p.f.Module.Node(declare.Expr)) {
			held = p.f.Poison(p.f.Type(v))
		}
		p.f.AddDebug(before, p.f.AsValue(declare, held))
	}
}

// describesWholeSlot reports whether an expression on an alloca's address means
// the same on its contents, which one that adds an offset does not.
func describesWholeSlot(expr ir.Node) bool {
	for op := range expr.Operands() {
		return op == "DW_OP_LLVM_fragment" || op == "DW_OP_deref"
	}
	return true
}

func (p *promotion) removeAccesses() {
	f := p.f
	for _, v := range p.accesses {
		if f.Op(v) == ir.OpStore {
			p.describe(p.accessed(v), f.Arg(v, 0), v)
		}
	}
	for _, v := range p.accesses {
		if f.Op(v) == ir.OpLoad {
			f.ReplaceUses(v, p.value(p.loaded[v], f.Type(v)))
		}
	}
	for _, v := range p.accesses {
		f.Erase(v)
	}
}

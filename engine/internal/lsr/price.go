package lsr

import (
	"math"
	"math/bits"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/lsr/solver"
	"scevscript/engine/internal/target"
)

// Estimates of what the back end makes of some shapes, in instructions.
const (
	earlyIncrement  = 0.3  // an increment above uses of the old value may cost a copy
	indexedAlone    = 0.05 // an increment made by the only access
	indexedAmong    = 0.4  // by the last of several accesses, which the back end does not always manage
	hoistedSetup    = 0.3  // setup that leaves the enclosing loop still holds a register there
	savedRegister   = 0.25 // on entry: a register may have to be saved for the caller
	spilledAround   = 1.5  // on entry: a value that only passes through the loop is stored and reloaded
	spilledValue    = 1.0  // in each iteration: an invariant is reloaded
	spilledVariable = 1.0  // in each iteration, on top of that: a variable is stored as well
	rewritePenalty  = 0.01 // a rewritten use; enough to leave a loop alone when nothing is gained
)

// costScale is the solver's units for one instruction.
const costScale = 1 << 16

// A price is what an option or a resource adds to a solution.
type price struct {
	instructions float64 // in each iteration
	multiplies   float64 // those of them that multiply
	fused        float64 // those of them that need no execution unit: fused compares and renamed copies
	indexed      float64 // accesses in each iteration whose address has two registers
	setup        float64 // instructions each time that the loop is entered
}

func (p price) times(k float64) price {
	return price{p.instructions * k, p.multiplies * k, p.fused * k, p.indexed * k, p.setup * k}
}

func (p price) plus(q price) price {
	return price{p.instructions + q.instructions, p.multiplies + q.multiplies, p.fused + q.fused, p.indexed + q.indexed, p.setup + q.setup}
}

func toCost(instructions float64) solver.Cost { return solver.Cost(instructions*costScale + 0.5) }

func (l *loop) weigh(p price) solver.Cost {
	w := &l.weights
	return toCost(w.Instructions*p.instructions + w.Fused*p.fused + w.Multiplies*p.multiplies + w.Indexed*p.indexed + w.Setup*p.setup/l.trips)
}

// copying prices one copy between registers.
func (l *loop) copying() price {
	if l.t.RenamesCopies {
		return price{instructions: 1, fused: 1}
	}
	return price{instructions: 1}
}

// comparing prices one compare before a branch.
func (l *loop) comparing() price {
	p := price{instructions: float64(l.t.Costs.Compare)}
	if l.t.FusesCompare {
		p.fused = p.instructions
	}
	return p
}

// frequency is how often a block runs in one iteration, not counting the repetitions of inner loops.
func (l *loop) frequency(b ir.Block) float64 {
	if l.g.LoopOf(b) != l.id || l.g.Dominates(b, l.latch) {
		return 1
	}
	return l.runs.PerIteration(l.id, b)
}

func (l *loop) addResource(p price, registers int32, needs solver.Needs) solver.ResourceID {
	l.resourcePrices = append(l.resourcePrices, p)
	l.problem.Resources = append(l.problem.Resources, solver.Resource{Cost: l.weigh(p), Needs: needs, Registers: registers})
	return solver.ResourceID(len(l.problem.Resources) - 1)
}

// A resourceKey names an invariant register by its value, or a temporary by its block and operands.
type resourceKey struct {
	sum   sumID
	block ir.Block
	a, b  solver.ResourceID
	n     int64
}

// registerFor returns the resource that holds an invariant, or none for zero.
func (l *loop) registerFor(value form, base atomID) solver.ResourceID {
	if value.isZero() && base == 0 {
		return 0
	}
	return l.register(value, false)
}

// register returns the resource that holds an invariant. One that exists needs no setup.
func (l *loop) register(value form, exists bool) solver.ResourceID {
	key := resourceKey{sum: value.sum, n: value.constant}
	id, ok := l.shared[key]
	if !ok {
		var p price
		if !exists {
			p.setup = l.setupCost(value)
		}
		id = l.addResource(p, l.registersOf(value), solver.Needs{})
		l.shared[key] = id
	}
	return id
}

// registersOf is zero for a value that the loop holds anyway, and for a global or a place in the frame that an
// address can name.
func (l *loop) registersOf(value form) int32 {
	if terms := l.terms(value); len(terms) == 1 && terms[0].factor == 1 {
		switch v := l.atoms[terms[0].atom].value; {
		case v != 0 && value.constant == 0 && l.values[v].input == l.id,
			l.f.Op(v) == ir.OpAlloca && l.t.MemoryOperands,
			l.f.Op(v) == ir.OpGlobal && l.t.Folds(target.Address{Global: true, Base: true, Offset: value.constant}, target.Access{}):
			return 0
		}
	}
	return 1
}

// setupCost estimates the instructions that compute an invariant each time that the loop is entered.
func (l *loop) setupCost(value form) float64 {
	if value.isConstant() {
		return float64(l.t.ConstantCost(value.constant))
	}
	var hoisted, local float64
	started, varies := false, false
	for _, unit := range [...]bool{true, false} { // a term that needs no scaling makes the best start
		for _, t := range l.terms(value) {
			if (t.factor == 1) != unit {
				continue
			}
			a := &l.atoms[t.atom]
			step := l.arithmetic(started, t.factor, 0).instructions
			if started, varies = true, varies || !a.hoistable; a.hoistable {
				hoisted += a.cost
			} else {
				local += a.cost
			}
			local += step
		}
	}
	if value.constant != 0 {
		local++
	}
	if !varies {
		hoisted, local = hoisted+local, 0
	}
	return local + min(hoisted, 1)*hoistedSetup + hoisted/l.options.trips()
}

// arithmetic prices scale*x + offset, with a register added if there is one. x stays live.
func (l *loop) arithmetic(register bool, scale, offset int64) price {
	t := l.t
	var p price
	switch {
	case !register && t.AddScaledOffset && scale > 1 && (t.AddsScaled(scale) || t.AddsScaled(scale-1)):
		p.instructions = 1
		if t.AddImmediates.Contains(offset) {
			return p
		}
	case !register && scale == -1 && offset != 0 && t.TwoAddress:
		return price{instructions: 2} // load the constant and subtract
	case !register:
		p = l.scaling(scale)
	case scale == -1 && t.TwoAddress:
		p.instructions = 2
	case t.AddsScaled(scale):
		p.instructions = float64(t.Costs.Add)
	case t.MultiplyAdd:
		p = price{instructions: float64(t.Costs.Multiply), multiplies: 1}
	default:
		p = l.scaling(scale).plus(price{instructions: float64(t.Costs.Add)})
	}
	if offset != 0 {
		p.instructions += float64(t.Costs.Add)
	}
	return p
}

// scaling prices scale*x, where x stays live.
func (l *loop) scaling(scale int64) price {
	t := l.t
	copied := 0
	if t.TwoAddress {
		copied = 1
	}
	switch magnitude := uint64(max(scale, -scale)); {
	case scale == 1:
		return price{}
	case scale > 1 && (t.AddsScaled(scale) || t.AddsScaled(scale-1)):
		return price{instructions: 1}
	case bits.OnesCount64(magnitude) != 1:
		return price{instructions: float64(t.Costs.Multiply), multiplies: 1}
	case scale > 0 || scale == -1 || t.AddsScaled(scale):
		return price{instructions: float64(t.Costs.Shift + copied)}
	}
	return price{instructions: float64(t.Costs.Shift + t.Costs.Add + copied)}
}

// temporary returns the resource for base + scale*index within a block. base may be none.
func (l *loop) temporary(block ir.Block, base, index solver.ResourceID, scale int64) solver.ResourceID {
	if base == 0 && scale == 1 {
		return index
	}
	if base != 0 && !l.t.AddsScaled(scale) && !l.t.MultiplyAdd {
		index, scale = l.temporary(block, 0, index, scale), 1
	}
	if scale == 1 {
		base, index = max(base, index), min(base, index)
	}
	key := resourceKey{block: block, a: base, b: index, n: scale}
	id, ok := l.shared[key]
	if !ok {
		id = l.addResource(l.arithmetic(base != 0, scale, 0).times(l.frequency(block)), 0, solver.Needs{base, index})
		l.shared[key] = id
	}
	return id
}

// An address is base + scale*index. Either may be none.
type address struct {
	base, index solver.ResourceID
	scale       int64
}

// A shape is what the target needs to know of an address.
type shape struct {
	base  bool
	scale int64
}

func (a address) shape() shape {
	if a.index == 0 {
		return shape{base: true}
	}
	return shape{a.base != 0, a.scale}
}

func (l *loop) folds(s shape, offset int64, access target.Access) bool {
	return l.t.Folds(target.Address{Base: s.base, Scale: s.scale, Offset: offset}, access)
}

// unfolded counts the accesses of a group that cannot form their address from the shape and the offset.
func (l *loop) unfolded(u *use, s shape, offset int64) int { return l.unfoldedOf(u.sites, s, offset) }

func (l *loop) unfoldedOf(sites []site, s shape, offset int64) (n int) {
	for i := range sites {
		if !l.folds(s, offset+sites[i].offset, sites[i].access) {
			n++
		}
	}
	return n
}

// priceAddress prices accesses at offsets from an address as instruction selection would serve them: directly, or else
// with the index scaled beforehand, or else from one register that holds the whole sum.
func (l *loop) priceAddress(u *use, sites []site, a address, offset int64) (price, solver.Needs) {
	frequency := l.frequency(u.block)
	if a.index != 0 && l.unfoldedOf(sites, a.shape(), offset) != 0 {
		if a.base != 0 && l.unfoldedOf(sites, shape{true, 1}, offset) == 0 {
			a.index, a.scale = l.temporary(u.block, 0, a.index, a.scale), 1
		} else {
			a = address{base: l.temporary(u.block, a.base, a.index, a.scale)}
		}
	}
	p := price{instructions: float64(l.unfoldedOf(sites, a.shape(), offset) * l.t.Costs.Add)}
	if a.base != 0 && a.index != 0 {
		p.indexed = math.Sqrt(float64(len(sites)))
	}
	return p.times(frequency), solver.Needs{a.base, a.index}
}

// priceCompare prices a comparison with an invariant. fresh says that the other operand has just been incremented.
func (l *loop) priceCompare(u *use, limit form, base atomID, fresh bool) (price, solver.ResourceID) {
	t := l.t
	p := l.comparing().times(l.frequency(u.block))
	switch {
	case limit.isZero() && (fresh && t.AddSetsFlags || u.last && !t.TwoAddress):
		return price{}, 0
	case limit.isConstant() && t.CompareImmediates.Contains(limit.constant):
		return p, 0
	}
	return p, l.registerFor(limit, base)
}

// addVariable makes the resource of a candidate: its increment, its register, its step's, and its first value.
func (l *loop) addVariable(c *candidate) {
	p := price{instructions: l.incrementCost(c), setup: 1}
	if c.origin != Existing {
		p.setup = max(1, l.setupCost(c.start))
	}
	var step solver.ResourceID
	if !c.step.isConstant() || !l.t.AddImmediates.Contains(c.step.constant) {
		step = l.register(c.step, c.origin == Existing)
	}
	c.resource = l.addResource(p, int32(l.t.Words(c.bits)), solver.Needs{step})
	l.problem.Resources[c.resource].Cost += toCost(l.weights.Variables)
	l.problem.Variables = append(l.problem.Variables, c.resource)
}

// incrementCost is next to nothing where an access can make the increment.
func (l *loop) incrementCost(c *candidate) float64 {
	cost := float64(l.t.Costs.Add * l.t.Words(c.bits))
	if c.base == 0 || !c.step.isConstant() || len(l.t.PostIndex)+len(l.t.PreIndex) == 0 {
		return cost
	}
	for _, u := range l.uses {
		if u.kind != AddressUse || u.block != c.block || u.start.sum != c.start.sum || u.step != c.step {
			continue
		}
		for _, s := range u.sites {
			offset := u.start.constant + s.offset - c.start.constant
			if l.f.BlockOf(s.User) == c.block && l.f.Op(s.User) != ir.OpCall &&
				(offset == 0 && l.t.PostIndexes(c.step.constant, s.access) || offset == c.step.constant && l.t.PreIndexes(offset, s.access)) {
				if len(u.sites) == 1 {
					return indexedAlone
				}
				cost = indexedAmong
			}
		}
	}
	return cost
}

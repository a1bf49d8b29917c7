package memory

import (
	"math"
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// A digest is what one body does by itself, and whom it calls. It is made in one pass, and never changes.
type digest struct {
	broken bool // the body is invalid, so nothing is known

	effects   effectSet
	calls     []site
	alsoCalls []*ir.Global // through calls that are no sites
	keeps     uint64       // the parameters that escape, of the first 64
	leaking   []int32      // the locals of its sites' arguments that its own instructions let escape
	// repeatable says that its own instructions give the same result from the same arguments and memory.
	repeatable bool
	interacts  bool // some of them count as progress
	mentions   []mention

	returns origin // of the one pointer that it returns and lets escape in no other way, if that may be new
	size    *Term  // of that object, if it comes from the library
	result  passed

	// Of a function that is one short block:
	straight bool
	term     *Term
	moves    []move
}

// A mention says that a function writes a global, or uses its address for more than an access or a call.
type mention struct {
	global *ir.Global
	taken  bool
}

type digester struct {
	pointers
	*digest
	program  *Program
	sites    map[ir.Value]int32 // of the calls that give pointers
	returned ir.Value           // the one object that is returned, or none
	leaked   bool               // that object escapes
	seen     map[mention]bool
	moved    []ir.Value // the stores behind moves
	locals   map[ir.Value]int32
	escaped  []ir.Value // objects that may be among those
	scratch  []effect
}

func (p *Program) digest(f *ir.Func) *digest {
	if p.load(f) != nil {
		return &digest{broken: true}
	}
	d := digester{pointers: pointers{f: f}, digest: &digest{repeatable: true}, program: p}
	d.findResult()
	d.restate()
	for b := range f.Blocks() {
		deadEnd := f.Op(f.Last(b)) == ir.OpUnreachable
		for v := f.First(b); v != 0; v = f.Next(v) {
			d.visit(v, deadEnd)
		}
	}
	if d.returned != 0 && !d.leaked {
		if d.returns = d.originOf(d.returned); d.returns.from == fromAllocator {
			d.size = d.requestedHere(d.returned)
		}
	}
	for i, param := range f.Params() {
		if f.ValueAttrs(param).ByVal != 0 {
			d.effects.add(throughArg(i, reads, onwards()))
		}
	}
	d.effects.seal()
	d.listLeaking()
	return d.digest
}

func isSmallInt(t ir.Type) bool { return t.IsInt() && t.Bits() <= 64 }

func (d *digester) boundsOf(v ir.Value) passed {
	bounds := signedBounds(d.f, v, maxDepth)
	least, _ := bounds.Lo.Int64()
	most, _ := bounds.Hi.Int64()
	return passed{least, most, !apint.Domain(d.f.Type(v).Bits(), true).Within(bounds)}
}

func (a passed) join(b passed) passed {
	return passed{min(a.least, b.least), max(a.most, b.most), a.known && b.known}
}

func (d *digester) findResult() {
	f, first := d.f, true
	for b := range f.Blocks() {
		if ret := f.Last(b); f.Op(ret) == ir.OpRet && len(f.Args(ret)) == 1 {
			switch v := f.Arg(ret, 0); {
			case isSmallInt(f.Type(v)) && first:
				d.result = d.boundsOf(v)
			case isSmallInt(f.Type(v)):
				d.result = d.result.join(d.boundsOf(v))
			case f.Type(v).IsPointer() && !leadsNowhere(f, v):
				d.leaked = d.leaked || d.returned != 0 && d.returned != d.object(v)
				d.returned = d.object(v)
			}
			first = false
		}
	}
}

func (d *digester) visit(v ir.Value, deadEnd bool) {
	f := d.f
	op := f.Op(v)
	if op.IsCall() {
		if callee := d.calleeWithBody(v); callee != nil {
			d.addSite(v, callee, deadEnd)
			return
		}
	}
	for i, operand := range f.Args(v) {
		if f.Type(operand).IsPointer() {
			d.visitPointer(v, i)
		} else if f.IsConst(operand) && len(f.Args(operand)) > 0 {
			d.takeAll(operand)
		}
	}
	if op == ir.OpAlloca || op == ir.OpFreeze || op == ir.OpLandingPad || f.Flags(v)&(ir.FastMath|ir.Volatile|ir.Atomic) != 0 ||
		op.IsCall() && !repeatable(f, v) {
		d.repeatable = false
	}
	if op < ir.OpCall && !op.IsTerminator() {
		return
	}
	d.interacts = d.interacts || interacts(f, v)
	d.scratch = d.effectsOf(d.scratch[:0], d.program, v)
	for _, e := range d.scratch {
		if e.kind == everything { // a caller sees only the part of it that is shared or passed
			if e.kind = shared; e.mode&writes != 0 {
				d.keeps = math.MaxUint64
			}
		}
		if e.arg != noArg {
			e = e.via(d.pointerArgument(f.Arg(v, int(e.arg))))
		}
		if e.mode&writes != 0 && e.kind == variable {
			d.mention(e.global, false)
		}
		if deadEnd {
			e.mode |= leaving
		}
		if slices.Contains(d.moved, v) {
			e.mode |= moves
		}
		d.effects.add(e)
	}
}

func (d *digester) calleeWithBody(v ir.Value) *ir.Global {
	if g := summarised(d.f, v); g != nil && (g.Defined || d.program.symbols != nil) {
		return g
	}
	return nil
}

// visitPointer notes what escapes through operand i.
func (d *digester) visitPointer(user ir.Value, i int) {
	f := d.f
	operand, op := f.Arg(user, i), f.Op(user)
	if op.IsCall() && i == len(f.Args(user))-1 && f.CalledFunc(user) != nil {
		if g := f.CalledFunc(user); g.Intrinsic == ir.NotIntrinsic && (g.Defined || d.program.symbols != nil) {
			d.mention(g, true) // it is no site, so its arguments are not recorded
			d.alsoCalls = append(d.alsoCalls, g)
		}
		return
	}
	object := d.object(operand)
	if kind := f.Op(object); (kind == ir.OpAlloca || kind == ir.OpParam || kind.IsCall()) && op != ir.OpRet && d.leaks(user, i) {
		d.escaped = append(d.escaped, object)
	}
	switch {
	case f.IsConst(object):
		// A callee that keeps nothing may still pass the address on to a function of ours.
		if d.takeIndices(operand); f.Op(object) != ir.OpGlobal || f.GlobalOf(object).Kind != ir.Variable || d.leaks(user, i) || d.callsOut(user) {
			d.takeAll(object)
		}
	case f.Op(object) == ir.OpParam && d.leaks(user, i):
		d.keeps |= 1 << f.ParamIndex(object)
	case object == d.returned && op != ir.OpRet && d.leaks(user, i):
		d.leaked = true
	}
}

func (d *digester) callsOut(v ir.Value) bool {
	if !d.f.Op(v).IsCall() || d.f.Intrinsic(v) > ir.OtherIntrinsic {
		return false
	}
	_, known := libraryRoutine(d.f, v)
	return !known
}

// takeAll notes that the address of every global in a constant is taken.
func (d *digester) takeAll(constant ir.Value) {
	if g := d.f.GlobalOf(constant); g != nil {
		d.mention(g, true)
	}
	for _, part := range d.f.Args(constant) {
		d.takeAll(part)
	}
}

// takeIndices is takeAll for the offsets of a constant address.
func (d *digester) takeIndices(v ir.Value) {
	for f := d.f; f.IsConst(v) && d.derivedFrom(v) != 0; v = d.derivedFrom(v) {
		for _, index := range f.Args(v)[1:] {
			d.takeAll(index)
		}
	}
}

func (d *digester) mention(g *ir.Global, taken bool) {
	if m := (mention{g, taken}); (g.Internal && !g.Constant || !g.Internal && d.program.symbols != nil || taken && g.Kind == ir.Function) && !d.seen[m] {
		if d.seen == nil {
			d.seen = map[mention]bool{}
		}
		d.seen[m], d.mentions = true, append(d.mentions, m)
	}
}

package lsr

import (
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/lsr/solver"
	"scevscript/engine/internal/target"
)

// UseKind says what a use does with its value, which decides how the value can be formed.
type UseKind uint8

// The kinds of use.
const (
	ValueUse   UseKind = iota // the value is needed in a register
	AddressUse                // accesses in one block, at constant offsets from each other
	CompareUse                // a test for equality with an invariant, which can become a comparison with zero
	ExitUse                   // a test that leaves the loop in a known iteration, which any variable can count to
	OutsideUse                // the value is needed after the loop
)

func (k UseKind) String() string {
	return [...]string{"value", "address", "compare", "exit", "outside"}[k]
}

// A use is a place where the rest of the program needs a derived value.
type use struct {
	recurrence
	kind  UseKind
	value ir.Value // the derived value; for a test, the comparison
	sites []site

	at    ir.Position // where a new formula is computed
	block ir.Block    // the block of the loop that at lies in or follows
	last  bool        // nothing in that block need follow it, so it can see an increment made there
	// copied counts the users that take their operand in a register of its own. Computing the value costs nothing
	// more than the copy would.
	copied int
	test   test

	untouchedPrice price
	untouchedNeeds solver.Needs
}

// A site is an operand that a use supplies.
type site struct {
	ir.Use
	offset int64 // from the use's recurrence
	access target.Access
}

func (u *use) isTest() bool { return u.kind == CompareUse || u.kind == ExitUse }

// addUse returns nil once there are too many. Uses never move, and each keeps the memory of an earlier loop's sites.
func (l *loop) addUse(kind UseKind, v ir.Value, r recurrence, block ir.Block, at ir.Position) *use {
	n := len(l.uses)
	if n == maxUses {
		l.overflowed = true
		return nil
	}
	if n == len(l.spareUses) {
		l.spareUses = append(l.spareUses, new(use))
	}
	l.uses = l.spareUses[:n+1]
	u := l.uses[n]
	*u = use{recurrence: r, kind: kind, value: v, sites: u.sites[:0], block: block, at: at}
	return u
}

// findUses visits the loop in program order, and then what lies after it.
func (l *loop) findUses() {
	f := l.f
	for _, b := range l.g.Blocks(l.id) {
		for v := f.First(b); v != 0 && !l.overflowed; v = f.Next(v) {
			l.visit(v)
		}
	}
	for i := range l.derived {
		if d := &l.derived[i]; !d.step.isZero() && d.seen < f.NumUses(d.value) && !l.overflowed {
			l.findOutsideUses(d)
		}
	}
}

func (l *loop) visit(v ir.Value) {
	f := l.f
	served := l.values[v].dead || l.derivedOf(v) != nil && l.inheritsOperands(v)
	if !served && f.Op(v) == ir.OpICmp {
		served = l.addTest(v)
	}
	for i, operand := range f.Args(v) {
		d := l.varying(operand)
		if d != nil {
			d.seen++
		}
		switch {
		case served:
		case d == nil:
			if f.Op(v) != ir.OpPhi && int(operand) < len(l.values) {
				l.values[operand].input = l.id
			}
		case !l.addAccess(d, ir.Use{User: v, Index: i}):
			l.addValueUse(d, ir.Use{User: v, Index: i})
		}
	}
}

// inheritsOperands reports whether replacing the derived value v frees its operands. An invariant made of varying
// operands, such as the distance between two pointers, is left alone and so keeps them.
func (l *loop) inheritsOperands(v ir.Value) bool {
	if l.varying(v) != nil {
		return true
	}
	for _, operand := range l.f.Args(v) {
		if l.varying(operand) != nil {
			return false
		}
	}
	return true
}

// ownPosition returns the position before v, or the nearest one that dominates it outside any inner loop.
func (l *loop) ownPosition(v ir.Value) ir.Position {
	g, b := l.g, l.f.BlockOf(v)
	if g.LoopOf(b) == l.id {
		return l.f.Before(v)
	}
	for g.LoopOf(b) != l.id {
		b = g.Idom(g.Header(g.LoopOf(b)))
	}
	return l.f.AtEnd(b)
}

// needed returns the instruction before which a use's operand must exist.
func (l *loop) needed(at ir.Use) ir.Value {
	if l.f.Op(at.User) == ir.OpPhi {
		return l.f.Terminator(l.f.UseBlock(at))
	}
	return at.User
}

// accessOf describes the access whose address is the given operand.
func (l *loop) accessOf(at ir.Use) (access target.Access, ok bool) {
	f, v := l.f, at.User
	if f.Op(v) == ir.OpCall {
		return target.Access{Size: 8}, at.Index == 0 && f.Intrinsic(v) == ir.Prefetch
	}
	address, t := f.Access(v)
	if address == 0 || (at.Index == 1) != (f.Op(v) == ir.OpStore) || at.Index > 1 {
		return access, false
	}
	size := f.Module.Layout.StoreSize(t)
	return target.Access{Size: int64(size.Bytes), Vector: t.IsVector(), Plain: f.Flags(v).Has(ir.Atomic) || size.Scalable}, true
}

func (l *loop) addAccess(d *derived, operand ir.Use) bool {
	access, ok := l.accessOf(operand)
	if !ok {
		return false
	}
	at := l.ownPosition(operand.User)
	var group *use
	for _, u := range l.uses {
		if u.kind == AddressUse && u.block == at.Block && u.start.sum == d.start.sum && u.step == d.step && u.base == d.base {
			group = u
		}
	}
	if group == nil {
		if group = l.addUse(AddressUse, d.value, d.recurrence, at.Block, at); group == nil {
			return true
		}
	}
	group.sites = append(group.sites, site{operand, wrap(d.start.constant-group.start.constant, d.bits), access})
	return true
}

// addValueUse serves all the plain users of a value from one place that dominates them.
func (l *loop) addValueUse(d *derived, operand ir.Use) {
	f := l.f
	if !l.g.Reachable(f.UseBlock(operand)) {
		return
	}
	at, u := l.ownPosition(l.needed(operand)), d.use
	switch {
	case u == nil:
		if u = l.addUse(ValueUse, d.value, d.recurrence, at.Block, at); u == nil {
			return
		}
		d.use = u
	case at.Block == u.block:
		if f.Precedes(at.Before, u.at.Before) {
			u.at = at
		}
	case l.g.Dominates(at.Block, u.block):
		u.at = at
	case !l.g.Dominates(u.block, at.Block):
		u.at = l.ownPosition(f.Terminator(l.g.CommonDominator(at.Block, u.block)))
	}
	u.block = u.at.Block
	cond, _, _ := f.CondBr(f.Terminator(u.block))
	u.last = u.at.Before == f.Terminator(u.block) || u.at.Before == cond
	u.sites = append(u.sites, site{Use: operand})
	if l.copies(operand) {
		u.copied++
	}
}

// copies reports whether a user overwrites its operand or wants it in a particular register.
func (l *loop) copies(operand ir.Use) bool {
	f, v := l.f, operand.User
	switch f.Op(v) {
	case ir.OpPhi:
		return true
	case ir.OpCall, ir.OpInvoke:
		return f.Intrinsic(v) == ir.NotIntrinsic
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		return l.t.TwoAddress && l.outside(f.Arg(v, 1-operand.Index))
	case ir.OpSub, ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpZExt, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		return l.t.TwoAddress && operand.Index == 0
	}
	return false
}

// findOutsideUses makes one use of d for each place at which it leaves the loop.
func (l *loop) findOutsideUses(d *derived) {
	f, first := l.f, len(l.uses)
	l.operands = f.AppendUses(l.operands[:0], d.value)
	for _, operand := range l.operands {
		if !l.outside(operand.User) || l.values[operand.User].dead || !l.g.Reachable(f.UseBlock(operand)) {
			continue
		}
		block, at := l.exitPosition(operand)
		var u *use
		for _, other := range l.uses[first:] {
			if other.at == at {
				u = other
			}
		}
		if u == nil {
			if u = l.addUse(OutsideUse, d.value, d.recurrence, block, at); u == nil {
				return
			}
		}
		u.last, u.sites = true, append(u.sites, site{Use: operand})
	}
}

// exitPosition returns the last block of the loop that dominates a use outside it, and the first position after the loop that
// does. A phi that merges several exits has no such position, so it is served before the branch.
func (l *loop) exitPosition(operand ir.Use) (ir.Block, ir.Position) {
	f, g := l.f, l.g
	b := f.UseBlock(operand)
	if g.InLoop(l.id, b) {
		if len(f.Args(operand.User)) > 1 {
			return b, f.AtEnd(b)
		}
		b = f.BlockOf(operand.User)
	}
	for !g.InLoop(l.id, g.Idom(b)) {
		b = g.Idom(b)
	}
	if at, ok := f.AtStart(b); ok && g.Contains(g.LoopOf(b), l.id) {
		return g.Idom(b), at
	}
	return g.Idom(b), f.AtEnd(g.Idom(b))
}

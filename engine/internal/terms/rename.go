package terms

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/source"
)

// A namer rewrites expressions over what has a name at one point. Each step is an identity of machine integers,
// so nothing here depends on whether a value wraps. Pointers become their addresses.
type namer struct {
	*Analysis
	f     *ir.Func
	x     *expr.Arena
	scope *source.Scope
	loop  flow.Loop // the one being entered, if any

	whole   bool // name the largest parts that a variable holds, and not the smallest
	greedy  bool // and even those that the loop goes on to change, or that lie in memory
	anyTime bool // take a load for what its place holds now, as a message about that very load may
	hasty   bool // little depends on the name, as for a message, so the search is short

	holders  []holder  // nil until needed; the best names first
	places   []reading // nil until needed
	names    map[expr.Expr]name
	renamed  map[expr.Expr]expr.Expr
	field    source.BitRange // of the next place that is spelled, if that is a bit-field
	depth    int
	tries    int  // variables that renameWhole has subtracted
	sawWhole bool // a part had a name that whole would have taken
}

// A name is what a leaf of a renamed expression is called.
type name struct {
	source.Phrase
	value expr.Expr // what the leaf stands for, of which the analysis may know more
}

// A holder is a variable and the expression that it equals.
type holder struct {
	source.Holder
	leaf, value expr.Expr
	pointer     expr.Expr // value, before it became an address
}

func (a *Analysis) namer(scope *source.Scope, loop flow.Loop) *namer {
	return &namer{
		Analysis: a, f: a.scev.F, x: a.scev.X, scope: scope, loop: loop,
		names: map[expr.Expr]name{}, renamed: map[expr.Expr]expr.Expr{},
	}
}

// evolution returns the expression for v as seen from the namer's point.
func (n *namer) evolution(v ir.Value) expr.Expr { return n.scev.OfAt(v, n.f.BlockOf(n.scope.At)) }

// variables returns the holders. One that the loop changes comes last: in for (i = lo; ...), lo is the better name.
func (n *namer) variables() []holder {
	if n.holders != nil {
		return n.holders
	}
	found := n.scope.Holders()
	slices.Reverse(found)
	if !n.Source.HasNames() {
		found = n.counters()
	}
	n.holders = make([]holder, 0, len(found))
	for _, changes := range []bool{false, true} {
		for _, h := range found {
			if e := n.evolution(h.Value); h.Changes == changes && e != expr.None && n.x.PtrToInt(e) != expr.None && n.fits(h, e) {
				n.holders = append(n.holders, holder{h, n.x.PtrToInt(n.x.Unknown(h.Value)), n.x.PtrToInt(e), e})
			}
		}
	}
	return n.holders
}

// fits reports whether a variable has all of its value, which an optimiser may have widened.
func (n *namer) fits(h source.Holder, e expr.Expr) bool {
	return h.Bits == 0 || h.Bits >= n.x.Bits(e) || n.scev.RangeAt(e, n.scope.At).View(h.Signed).Within(apint.Domain(h.Bits, h.Signed))
}

// counters stands in for variables where there is no debug information: the phis of the loops around the point.
func (n *namer) counters() (found []source.Holder) {
	g := n.scev.G
	for l := g.LoopOfValue(n.scope.At); l != flow.NoLoop; l = g.Parent(l) {
		for phi := range n.f.Phis(g.Header(l)) {
			if l != n.loop && len(found) < maxTerms && (n.f.Type(phi).IsInt() || n.f.Type(phi).IsPointer()) {
				found = append(found, source.Holder{Phrase: n.plain(phi), Value: phi})
			}
		}
	}
	return found
}

// use makes h's leaf stand for its value, unless another variable's name has been given to that leaf.
func (n *namer) use(h holder) expr.Expr {
	if _, named := n.names[h.leaf]; !named {
		n.names[h.leaf], n.renamed[h.leaf] = name{h.Phrase, h.value}, h.leaf
	}
	return h.leaf
}

// holding returns the leaf of the best variable that equals e, or None. One that was given that very value is better
// than one that has come to equal it, as the counter of an earlier loop does its bound.
func (n *namer) holding(e expr.Expr, changing bool) expr.Expr {
	found := expr.None
	for _, own := range []bool{true, false} {
		for _, h := range n.variables() {
			if found == expr.None && h.value == e && (changing || !h.Changes) && (!own || h.leaf == e) {
				found = n.use(h)
			}
		}
	}
	return found
}

// asComputed returns a quotient without the max(1, d) that makes a count safe from dividing by zero. If a variable
// holds that, the program has divided by d, so the two are equal.
func (n *namer) asComputed(e expr.Expr) expr.Expr {
	x := n.x
	switch x.Kind(e) {
	case expr.Trunc:
		return x.Trunc(n.asComputed(x.Arg(e, 0)), x.Bits(e))
	case expr.UDiv:
		if d := x.Arg(e, 1); x.Kind(d) == expr.UMax && len(x.Args(d)) == 2 && x.Is(x.Arg(d, 0), 1) {
			return x.UDiv(x.Arg(e, 0), x.Arg(d, 1))
		}
	}
	return e
}

// renameGreedily names e, or as many terms of a sum as it can, by any variable or place that holds them; or gives None.
func (n *namer) renameGreedily(e expr.Expr) expr.Expr {
	x := n.x
	if n.tries++; n.hasty && n.tries > maxTries {
		return expr.None
	}
	best, use, sign := e, func() expr.Expr { return expr.None }, apint.Int{}
	try := func(value expr.Expr, name func() expr.Expr) {
		if x.Bits(value) != x.Bits(e) || x.Kind(value) != expr.Add && value != e {
			return
		}
		for _, s := range []apint.Int{apint.New(1), apint.New(-1)} {
			if rest := x.Sub(e, x.Scale(value, s)); x.Size(rest) < x.Size(best) {
				best, use, sign = rest, name, s
			}
		}
	}
	for _, h := range n.variables() {
		try(h.value, func() expr.Expr { return n.use(h) })
	}
	for _, r := range n.readings() {
		try(r.value, func() expr.Expr { return n.useReading(r) })
	}
	if leaf := use(); leaf != expr.None && n.rename(best) != expr.None {
		return x.Add(n.rename(best), x.Scale(leaf, sign))
	}
	return expr.None
}

// isLeaf reports whether e is a value that the algebra does not look into, or the address of one.
func (n *namer) isLeaf(e expr.Expr) bool {
	return n.x.Kind(e) == expr.PtrToInt || len(n.x.Args(e)) == 0 && n.x.Kind(e) != expr.Constant
}

// rename returns an integer that equals e and whose leaves all have names, or None.
func (n *namer) rename(e expr.Expr) expr.Expr {
	if e != expr.None {
		e = n.x.PtrToInt(e)
	}
	if e == expr.None || n.x.Kind(e) == expr.Constant {
		return e
	}
	result, done := n.renamed[e]
	if !done && n.depth < maxDepth {
		n.renamed[e] = expr.None // a name cannot be made of itself
		result = n.renameAnew(e)
		n.renamed[e] = result
	}
	return result
}

func (n *namer) renameAnew(e expr.Expr) (result expr.Expr) {
	named := n.Source.HasNames()
	if n.isLeaf(e) {
		return n.renameLeaf(e)
	}
	if held := n.asComputed(e); named && slices.ContainsFunc(n.variables(), func(h holder) bool { return h.value == held && !h.Changes }) {
		if n.whole || n.x.Kind(e) == expr.AddRec {
			return n.holding(held, false)
		}
		n.sawWhole = true
	}
	if n.greedy {
		if result = n.renameGreedily(e); result != expr.None {
			return result
		}
	}
	if n.x.Kind(e) == expr.AddRec {
		return n.renameRecurrence(e)
	}
	if field := n.renameBitField(e); field != expr.None {
		return field
	}
	operands := make([]expr.Expr, 0, 8)
	for i := range len(n.x.Args(e)) {
		if operands = append(operands, n.rename(n.x.Arg(e, i))); operands[i] == expr.None {
			if n.x.Kind(e) == expr.Add {
				return n.renameWhole(e, n.x.Arg(e, i))
			}
			return n.renameWhole(e, e)
		}
	}
	if slices.Equal(operands, n.x.Args(e)) {
		return e
	}
	return n.x.Rebuild(e, slices.Clone(operands))
}

func (n *namer) renameLeaf(e expr.Expr) expr.Expr {
	if !n.Source.HasNames() {
		phrase, ok := n.plainLeaf(e)
		if !ok {
			return expr.None
		}
		n.names[e] = name{phrase, e}
		return e
	}
	n.depth++
	defer func() { n.depth-- }()
	if quotient := n.quotient(e); quotient != expr.None && !n.whole {
		if renamed := n.rename(quotient); renamed != expr.None {
			n.sawWhole = true
			return renamed
		}
	}
	if leaf := n.holding(e, false); leaf != expr.None {
		return leaf
	}
	if phrase, ok := n.spellLeaf(e); ok {
		n.names[e] = name{phrase, e}
		return e
	}
	return n.renameWhole(e, e)
}

// renameWhole names e by a variable that holds it, or its extension, or it and more that has a name: where
// end is e + n, e is end - n. Only a variable that can cancel nameless, a term of e, is worth the search.
func (n *namer) renameWhole(e, nameless expr.Expr) expr.Expr {
	x := n.x
	_, nameless = x.SplitFactor(nameless)
	n.depth++
	defer func() { n.depth-- }()
	for _, r := range n.readings() {
		if r.value == e {
			if leaf := n.useReading(r); leaf != expr.None {
				return leaf
			}
		}
	}
	if leaf := n.holding(n.asComputed(e), true); leaf != expr.None {
		return leaf
	}
	for _, h := range n.variables() {
		if x.Kind(h.value).IsExtension() && x.Arg(h.value, 0) == e {
			return x.Trunc(n.use(h), x.Bits(e))
		}
		if rest, sign := n.beside(e, nameless, h.value); rest != expr.None {
			return x.Add(rest, x.Scale(n.use(h), sign))
		}
	}
	for _, r := range n.readings() {
		if rest, sign := n.beside(e, nameless, r.value); rest != expr.None {
			if leaf := n.useReading(r); leaf != expr.None {
				return x.Add(rest, x.Scale(leaf, sign))
			}
		}
	}
	return expr.None
}

// beside writes e as rest + sign*value, where something cancels and the rest can be renamed. Otherwise rest is None.
func (n *namer) beside(e, nameless, value expr.Expr) (rest expr.Expr, sign apint.Int) {
	x := n.x
	if x.Bits(value) != x.Bits(e) || x.Kind(value) != expr.Add && x.Kind(e) != expr.Add {
		return expr.None, sign
	}
	if x.Kind(nameless) != expr.AddRec && !x.Contains(value, nameless) {
		return expr.None, sign
	}
	if n.tries++; n.hasty && n.tries > maxTries {
		return expr.None, sign
	}
	for _, sign = range []apint.Int{apint.New(1), apint.New(-1)} {
		if rest = x.Sub(e, x.Scale(value, sign)); x.Size(rest) < x.Size(e)+x.Size(value)-1 && !x.Contains(rest, e) {
			if rest = n.rename(rest); rest != expr.None {
				return rest, sign
			}
		}
	}
	return expr.None, sign
}

// quotient returns a signed division or shift by a constant in operations that the algebra has, or None.
func (n *namer) quotient(e expr.Expr) expr.Expr {
	x, v := n.x, n.instruction(e)
	op := n.f.Op(v)
	if v == 0 || op != ir.OpSDiv && op != ir.OpAShr && op != ir.OpSRem {
		return expr.None
	}
	a, bits := n.evolution(n.f.Arg(v, 0)), x.Bits(e)
	c, ok := n.f.Int(n.f.Arg(v, 1))
	if !ok || c.Sign() <= 0 || a == expr.None {
		return expr.None
	}
	exact := op == ir.OpSDiv && n.f.Flags(v).Has(ir.Exact)
	shift, isPower := c.Log2()
	if op == ir.OpAShr {
		shift, isPower = int(c.Low64()), c.Less(apint.New(int64(bits)))
	}
	if isPower && (op == ir.OpAShr || exact) { // with 2^(bits-1) added, the number is unsigned
		raised := x.Add(a, x.Const(apint.Pow2(bits-1), bits))
		return x.Sub(x.UDiv(raised, x.Const(apint.Pow2(shift), bits)), x.Const(apint.Pow2(bits-1-shift), bits))
	} else if op == ir.OpAShr {
		return expr.None
	}
	d := x.Const(c, bits)
	q := x.Select(x.ICmp(ir.SGE, a, x.Int(0, bits)), x.UDiv(a, d), x.Neg(x.UDiv(x.Neg(a), d)))
	if op == ir.OpSRem {
		return x.Sub(a, x.Mul(q, d))
	}
	return q
}

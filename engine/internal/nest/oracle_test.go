package nest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/scev"
)

const (
	oracleAccesses = 10 // that are compared with each other
	oracleTouches  = 8  // that are remembered of each byte: the first few and the last few
	oracleSteps    = 3000
)

func analyze(t testing.TB, f *ir.Func) *Analysis {
	t.Helper()
	a, err := scev.Analyze(t.Context(), f, flow.Analyze(f), scev.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return Analyze(a)
}

// claims holds every answer about one function.
type claims struct {
	*Analysis
	totals      map[counted]Total
	shapes      map[ir.Value]Shape
	footprints  map[scoped]Footprint
	dependences map[[2]scoped]Dependence
	directions  map[[2]scoped][]string
}

type scoped struct {
	access ir.Value
	scope  flow.Loop
}

func (n *Analysis) scopes(v ir.Value) []flow.Loop {
	return append(n.around(n.f.BlockOf(v), flow.NoLoop), flow.NoLoop)
}

func collectClaims(n *Analysis) *claims {
	c := &claims{n, map[counted]Total{}, map[ir.Value]Shape{}, map[scoped]Footprint{}, map[[2]scoped]Dependence{}, map[[2]scoped][]string{}}
	var accesses []ir.Value
	for b := range n.f.Blocks() {
		for _, per := range n.scopes(n.f.Terminator(b)) {
			c.totals[counted{b, per}] = n.Total(b, per)
		}
		for v := range n.f.Instrs(b) {
			if address, _ := n.f.Access(v); address != 0 && !n.f.IsConst(address) && len(accesses) < oracleAccesses {
				accesses = append(accesses, v)
			}
		}
	}
	for i, v := range accesses {
		if shape, why := n.Shape(v); why == "" {
			c.shapes[v] = shape
		}
		for _, scope := range n.scopes(v) {
			if p, why := n.Footprint(v, scope); why == "" {
				c.footprints[scoped{v, scope}] = p
			}
			for _, w := range accesses[i:] {
				if n.g.Contains(scope, n.g.LoopOfValue(w)) {
					c.dependences[[2]scoped{{v, scope}, {w, scope}}] = n.Dependence(v, w, scope)
					c.directions[[2]scoped{{v, scope}, {w, scope}}] = n.Directions(v, w, scope)
				}
			}
		}
	}
	return c
}

// tally counts the claims that were put to a real test, so that the tests cannot pass by saying nothing.
type tally struct{ exactTotals, bounds, exactFootprints, strides, distances, nevers int }

// A watcher follows one call and notes the first claim that it refutes.
type watcher struct {
	*claims
	frame      *interp.Frame
	seen       tally
	refuted    string
	miscounted string // a refutation only if the call gets to its end
	runs       map[counted]int64
	iterations []int64            // by loop
	entries    []int              // by loop: which run of it this is
	touches    map[uint64][]event // by byte
	addresses  map[execution]apint.Int
	ranIn      map[ir.Value]int   // for an instruction that is an entry leaf: the run of its loop in which it last ran
	blind      bool               // a claim has needed a leaf that no instruction had shown
	untouched  map[scoped][2]bool // ends of an exact footprint that this run of its scope has yet to reach
}

type execution struct {
	access     ir.Value
	iterations [maxDepth + 1]int64
}

type event struct {
	access     ir.Value
	address    apint.Int
	size       int64
	iterations []int64
	entries    []int
}

func (w *watcher) refute(format string, args ...any) {
	if w.refuted == "" {
		w.refuted = fmt.Sprintf(format, args...)
	}
}

func (n *Analysis) name(v *poly.Atom) string {
	if symbol := SymbolOf(v); symbol.Value != 0 {
		return n.f.Name(symbol.Value)
	} else if symbol.Leaf != expr.None {
		return n.x.String(symbol.Leaf)
	}
	return fmt.Sprint("k", n.g.Depth(SymbolOf(v).Loop))
}

func (w *watcher) env(v *poly.Atom) (apint.Int, bool) {
	symbol := SymbolOf(v)
	if symbol.Leaf != expr.None {
		return w.witnessed(v), true
	} else if symbol.Value == 0 {
		return apint.New(w.iterations[symbol.Loop]), true
	}
	value := w.frame.Value(symbol.Value).Bits.Wrap(symbol.Bits, symbol.Signed)
	if !v.Span().Has(value) { // it is poison, or has not been computed
		value = v.Span().Lo
	}
	return value, true
}

// witnessed returns what one of its instructions has given for an entry leaf since its loop was entered.
// If none has run, or there is none, the watcher cannot tell, and gives up on this call.
func (w *watcher) witnessed(v *poly.Atom) apint.Int {
	symbol := SymbolOf(v)
	for _, witness := range w.scev.Witnesses(symbol.Leaf) {
		if entry, ran := w.ranIn[witness]; ran && entry == w.entries[w.x.EntryOf(symbol.Leaf)] && w.scev.Of(witness) == symbol.Leaf {
			return w.frame.Value(witness).Bits.Wrap(symbol.Bits, symbol.Signed)
		}
	}
	w.blind = w.blind || w.refuted == ""
	return v.Span().Lo
}

func (w *watcher) eval(p poly.Poly) apint.Int {
	value, _ := p.Eval(w.env)
	return value
}

func (w *watcher) Edge(from, to ir.Block) {
	for l := w.g.LoopOf(from); !w.g.InLoop(l, to); l = w.g.Parent(l) {
		w.leave(l)
	}
	if l := w.g.LoopOf(to); w.g.IsHeader(to) && w.g.InLoop(l, from) {
		w.checkTotals(l)
		w.iterations[l]++
	} else if w.g.IsHeader(to) {
		w.iterations[l] = 0
		w.entries[l]++
	}
}

func (w *watcher) leave(l flow.Loop) {
	w.checkTotals(l)
	for key, ends := range w.untouched {
		if key.scope != l {
			continue
		}
		if delete(w.untouched, key); ends[0] || ends[1] {
			w.refute("an end of the exact footprint of %s was not touched", irtext.Instruction(w.f, key.access))
		}
		w.seen.exactFootprints++
	}
}

func (w *watcher) Before(v ir.Value) {
	if e := w.scev.Of(v); e != expr.None && w.x.Kind(e).IsEntry() {
		defer func() { w.ranIn[v] = w.entries[w.x.EntryOf(e)] }()
	}
	if b := w.f.BlockOf(v); v == w.f.Terminator(b) {
		for _, per := range w.scopes(v) {
			w.runs[counted{b, per}]++
		}
		if len(w.f.Succs(b)) == 0 {
			w.leave(flow.NoLoop)
		}
	}
	shape, ok := w.shapes[v]
	if !ok {
		return
	}
	address, t := w.f.Access(v)
	size := int64(w.f.Module.Layout.StoreSize(t).Bytes)
	now := event{v, w.frame.Value(address).Bits, size, slices.Clone(w.iterations), slices.Clone(w.entries)}
	w.checkShape(now, shape)
	for _, scope := range w.scopes(v) {
		w.checkFootprint(now, scope)
	}
	w.checkStrides(now, shape)
	for i := range size {
		at := now.address.Plus(i).Low64()
		if w.touches[at] = append(w.touches[at], now); len(w.touches[at]) > oracleTouches {
			w.touches[at] = slices.Delete(w.touches[at], oracleTouches/2, oracleTouches/2+1)
		}
		for _, earlier := range w.touches[at] {
			if i == 0 || earlier.address.Low64() == at { // at the first byte that they share
				w.checkDependence(earlier, now)
				w.checkDependence(now, earlier)
			}
		}
	}
}

// checkTotals is called at the end of an iteration of per, or of the call.
func (w *watcher) checkTotals(per flow.Loop) {
	for _, b := range w.g.Blocks(per) {
		total, runs := w.totals[counted{b, per}], w.runs[counted{b, per}]
		if delete(w.runs, counted{b, per}); !total.Known {
			continue
		}
		got, _ := total.Sum.Eval(w.env)
		if order := got.Cmp(apint.New(runs)); w.miscounted == "" && (order < 0 || order > 0 && total.Why == "") {
			w.miscounted = fmt.Sprintf("%s ran %d times in loop %d, but %s is %v (%s)",
				w.f.BlockRef(b), runs, per, total.Sum.Format(w.name), got, total.Why)
		}
		if runs > 1 && total.Why == "" {
			w.seen.exactTotals++
		} else if runs > 1 {
			w.seen.bounds++
		}
	}
	if per == flow.NoLoop && w.miscounted != "" {
		w.refute("%s", w.miscounted)
	}
}

func (w *watcher) checkShape(e event, s Shape) {
	index := w.eval(s.Subscripts[0])
	for i, extent := range s.Extents {
		subscript := w.eval(s.Subscripts[i+1])
		if s.InRange && (subscript.Sign() < 0 || !subscript.Less(w.eval(extent))) {
			w.refute("subscript %d of %s is out of range", i+1, irtext.Instruction(w.f, e.access))
		}
		index = index.Mul(w.eval(extent)).Add(subscript)
	}
	offset := e.address.Sub(w.frame.Value(s.Base).Bits)
	if !index.Mul(s.Element).Eq(w.eval(s.Offset)) || !offset.Sub(w.eval(s.Offset)).Unsigned(s.Bits).IsZero() {
		w.refute("%s is at offset %v, not %s", irtext.Instruction(w.f, e.access), offset, s.Offset.Format(w.name))
	}
}

func (w *watcher) checkStrides(now event, s Shape) {
	loops, here := w.scopes(now.access), execution{access: now.access}
	for i, l := range loops {
		here.iterations[i] = w.iterations[l]
	}
	w.addresses[here] = now.address
	for i, stride := range s.Strides {
		before := here
		before.iterations[i]--
		address, ran := w.addresses[before]
		if stride == nil || !ran {
			continue
		}
		w.iterations[loops[i]]--
		if moved := now.address.Sub(address); !moved.Sub(w.eval(*stride)).Unsigned(s.Bits).IsZero() {
			w.refute("%s moved by %v, not %s", irtext.Instruction(w.f, now.access), moved, stride.Format(w.name))
		}
		w.iterations[loops[i]]++
		w.seen.strides++
	}
}

func (w *watcher) checkFootprint(e event, scope flow.Loop) {
	key := scoped{e.access, scope}
	p, ok := w.footprints[key]
	if !ok {
		return
	}
	start, room := w.eval(p.Start), w.eval(p.End.Sub(p.Start)).Plus(-e.size)
	bits := w.f.Module.Layout.IndexBits(w.f.Type(p.Base))
	at := e.address.Sub(w.frame.Value(p.Base).Bits).Sub(start).Unsigned(bits)
	if room.Less(at) {
		w.refute("%s is %v bytes into [%s, %s)", irtext.Instruction(w.f, e.access), at, p.Start.Format(w.name), p.End.Format(w.name))
	}
	if p.Exact {
		ends, begun := w.untouched[key]
		w.untouched[key] = [2]bool{(ends[0] || !begun) && !at.IsZero(), (ends[1] || !begun) && !at.Eq(room.Unsigned(bits))}
	}
}

// checkDependence is given two executions that touch a common byte.
func (w *watcher) checkDependence(first, second event) {
	for _, scope := range w.scopes(first.access) {
		d, ok := w.dependences[[2]scoped{{first.access, scope}, {second.access, scope}}]
		if !ok || first.entries[scope] != second.entries[scope] {
			continue
		}
		var direction []byte
		for _, l := range d.Loops {
			direction = append(direction, "<=>"[1+cmp.Compare(first.iterations[l], second.iterations[l])])
		}
		possible := w.directions[[2]scoped{{first.access, scope}, {second.access, scope}}]
		wrong := d.Never || !slices.ContainsFunc(possible, func(vector string) bool {
			return strings.HasPrefix(string(direction), strings.TrimRight(vector, "*"))
		})
		for i, l := range d.Loops {
			if d.Distances[i] != nil {
				wrong = wrong || !w.eval(*d.Distances[i]).Is(second.iterations[l]-first.iterations[l])
				w.seen.distances++
			}
		}
		if wrong {
			w.refute("%s at %v meets %s at %v in loop %d, but the answer is %s", irtext.Instruction(w.f, first.access), first.iterations[1:],
				irtext.Instruction(w.f, second.access), second.iterations[1:], scope, fmt.Sprint(w.describe(d), possible))
		}
	}
}

func (n *Analysis) describe(d Dependence) string {
	if d.Never {
		return "never"
	} else if d.Why != "" {
		return string(d.Why)
	}
	return n.list(d.Distances)
}

func (n *Analysis) list(ps []*poly.Poly) string {
	texts := make([]string, len(ps))
	for i, p := range ps {
		if texts[i] = "*"; p != nil {
			texts[i] = p.Format(n.name)
		}
	}
	return "(" + strings.Join(texts, ", ") + ")"
}

// refutation runs the function on each input, and describes the first claim that a defined run contradicts.
func (c *claims) refutation(t testing.TB, inputs [][]apint.Int, seen *tally) string {
	var w *watcher
	machine := interp.New(t.Context(), c.f.Module, interp.Options{Steps: oracleSteps, Stubs: true, Watch: func(frame *interp.Frame) interp.Watcher {
		if w.frame != nil {
			return nil
		}
		w.frame = frame
		return w
	}})
	for _, d := range c.dependences {
		if d.Never {
			seen.nevers++
		}
	}
	for _, args := range inputs {
		loops := c.g.NumLoops() + 1
		w = &watcher{
			claims: c, seen: *seen, runs: map[counted]int64{}, untouched: map[scoped][2]bool{},
			ranIn:   map[ir.Value]int{},
			touches: map[uint64][]event{}, addresses: map[execution]apint.Int{},
			iterations: make([]int64, loops), entries: make([]int, loops),
		}
		if !machine.Run(c.f, args).Status.Defined() || w.blind {
			continue
		}
		if *seen = w.seen; w.refuted != "" {
			return fmt.Sprintf("on %v: %s", args, w.refuted)
		}
	}
	return ""
}

func checkByRunning(t testing.TB, f *ir.Func, inputs [][]apint.Int, seen *tally) {
	t.Helper()
	if refuted := collectClaims(analyze(t, f)).refutation(t, inputs, seen); refuted != "" {
		t.Errorf("%s\n%s", refuted, irtext.Function(f))
	}
}

package expr

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
)

// The limits of what Parse reads.
const (
	maxTextBytes = 1 << 20
	maxNesting   = 2000
	maxDigits    = 20_000 // enough for the widest integer
)

// A phrase is an expression as it is written, before numbers have widths.
type phrase struct {
	kind     Kind
	at       int // in the text
	args     []*phrase
	from, to ir.Type // of a cast, where they are written; to is also the type of a load
	pred     ir.Predicate
	loop     flow.Loop
	value    ir.Value
	number   apint.Int
	name     string // of a shared part, whose definition comes later
}

// A SyntaxError says what is wrong at an offset of the text.
type SyntaxError struct {
	Offset int
	Cause  string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("at character %d: %s", e.Offset+1, e.Cause) }

// A reader turns text into phrases. It reports a fault by panicking with a *SyntaxError.
type reader struct {
	x      *Arena
	text   string
	at     int
	depth  int
	shared map[string]*phrase

	constants map[string]ir.Value // the function's own, by their text
	pointers  map[string]ir.Type
}

func fail(at int, format string, args ...any) { panic(&SyntaxError{at, fmt.Sprintf(format, args...)}) }

func (r *reader) rest() string {
	r.at = len(r.text) - len(strings.TrimLeft(r.text[r.at:], " \t\r\n"))
	return r.text[r.at:]
}

// eat takes some text if it comes next, and is not just the start of a longer word. The sigil $ may stand in a name too.
func (r *reader) eat(text string) bool {
	rest, ok := strings.CutPrefix(r.rest(), text)
	if !ok || text != "$" && rest != "" && ir.IsNameByte(text[len(text)-1]) && ir.IsNameByte(rest[0]) {
		return false
	}
	r.at += len(text)
	return true
}

func (r *reader) expect(text string) {
	if !r.eat(text) {
		fail(r.at, "expected %q", text)
	}
}

// word takes a name, which may be in quotes.
func (r *reader) word() string {
	rest := r.text[r.at:]
	if quoted, _, closed := strings.Cut(strings.TrimPrefix(rest, `"`), `"`); strings.HasPrefix(rest, `"`) && closed {
		r.at += len(quoted) + 2
		return ir.Unescape(quoted)
	}
	for r.at < len(r.text) && ir.IsNameByte(r.text[r.at]) {
		r.at++
	}
	return rest[:len(rest)-len(r.text[r.at:])]
}

func (r *reader) whole() *phrase {
	t := r.phrase()
	for more := r.eat("where"); more; more = r.eat(",") {
		at := r.at
		r.expect("$")
		name := r.word()
		if r.expect("="); r.shared[name] != nil {
			fail(at, "$%s is defined twice", name)
		}
		r.shared[name] = r.phrase()
	}
	if r.rest() != "" {
		fail(r.at, "expected the end, not %.20q", r.rest())
	}
	return t
}

func (r *reader) phrase() *phrase {
	if r.depth++; r.depth > maxNesting {
		fail(r.at, "it is nested more than %d deep", maxNesting)
	}
	defer func() { r.depth-- }()
	r.rest()
	t := &phrase{at: r.at}
	switch {
	case r.eat("("):
		r.parenthesised(t)
		r.flags()
	case r.eat("{"):
		for t.kind = AddRec; len(t.args) == 0 || r.eat(",+,"); {
			t.args = append(t.args, r.phrase())
		}
		r.expect("}")
		r.flags()
		t.loop = r.loop()
	case r.eat("$"):
		t.name = "$" + r.word()
	default:
		r.atom(t)
	}
	return t
}

// flags are skipped: they are facts of the analysis, and no part of an expression.
func (r *reader) flags() {
	for r.eat("<nuw>") || r.eat("<nsw>") || r.eat("<nw>") {
	}
}

func (r *reader) loop() flow.Loop {
	r.expect("<%")
	at, name := r.at, r.word()
	b := r.x.f.BlockNamed(name)
	if b == 0 || !r.x.g.Reachable(b) || !r.x.g.IsHeader(b) {
		fail(at, "no loop has the header %%%s", name)
	}
	r.expect(">")
	return r.x.g.LoopOf(b)
}

func (r *reader) parenthesised(t *phrase) {
	for _, kind := range []Kind{Trunc, ZExt, SExt, PtrToInt} {
		if start := r.at; r.eat(kind.String()) || kind == PtrToInt && r.eat("ptrtoaddr") {
			if strings.HasPrefix(r.rest(), "(") { // a constant of the IR, which begins with the same word
				r.at = start
				break
			}
			t.kind, t.from = kind, r.typ()
			t.args = []*phrase{r.phrase()}
			r.expect("to")
			t.to = r.typ()
			r.expect(")")
			return
		}
	}
	for t.args = []*phrase{r.phrase()}; !r.eat(")"); t.args = append(t.args, r.phrase()) {
		at := r.at
		kind, pred := r.operator()
		if len(t.args) > 1 && (kind != t.kind || kind == UDiv || kind == ICmp) {
			fail(at, "this operator needs parentheses of its own")
		}
		t.kind, t.pred = kind, pred
	}
	if len(t.args) == 1 {
		*t = *t.args[0]
	}
}

func (r *reader) operator() (Kind, ir.Predicate) {
	if i := slices.IndexFunc([]string{"+", "*", "/u"}, r.eat); i >= 0 {
		return Add + Kind(i), 0
	}
	at, word := r.at, r.word()
	for kind := UMax; kind.IsMinMax(); kind++ {
		if word == kind.String() {
			return kind, 0
		}
	}
	pred, ok := ir.ParsePredicate(word)
	if !ok {
		fail(at, `expected an operator or ")"`)
	}
	return ICmp, pred
}

// typ reads an integer type, or the type of one of the function's pointers.
func (r *reader) typ() ir.Type {
	if t, ok := longestOf(r, r.pointers); ok {
		return t
	}
	at, word, bits := r.at, r.word(), 0
	if _, err := fmt.Sscanf(word, "i%d", &bits); err != nil || word != fmt.Sprint("i", bits) || bits < 1 || bits > ir.MaxIntBits {
		fail(at, "expected a type such as i32")
	}
	return ir.Int(bits)
}

// longestOf takes the longest key that comes next.
func longestOf[T any](r *reader, known map[string]T) (found T, ok bool) {
	start, end := r.at, r.at
	for text, value := range known {
		if r.at = start; r.eat(text) && r.at > end {
			found, ok, end = value, true, r.at
		}
	}
	r.at = end
	r.rest()
	return found, ok
}

func (r *reader) atom(t *phrase) {
	f := r.x.f
	switch rest := r.rest(); {
	case r.eat("%"):
		name := r.word()
		if t.kind, t.value = Unknown, f.ValueNamed(name); t.value == 0 {
			fail(t.at, "%s has no value %%%s", f.Global.AppendRef(nil), name)
		}
	case r.eat("@"):
		name := r.word()
		g := f.Module.Global(name)
		if g == nil {
			fail(t.at, "there is no global @%s", name)
		}
		t.kind, t.value = Unknown, f.GlobalValue(g)
	case strings.HasPrefix(rest, "true"), strings.HasPrefix(rest, "false"):
		t.to = ir.I1
		r.integer(t)
	case r.eat("vscale"):
		t.kind = VScale
	case len(rest) > 1 && rest[0] == 'i' && rest[1] >= '0' && rest[1] <= '9':
		t.kind, t.to = Add, r.typ() // a sum of one, which only gives the width
		t.args = []*phrase{r.phrase()}
	case rest != "" && (rest[0] == '-' || rest[0] >= '0' && rest[0] <= '9'):
		r.integer(t)
	case r.call(t):
	default:
		var ok bool
		if t.value, ok = longestOf(r, r.constants); !ok {
			fail(t.at, "expected an expression")
		}
		t.kind = Unknown
	}
}

func (r *reader) integer(t *phrase) {
	t.kind = Constant
	if r.eat("false") {
		return
	} else if r.eat("true") {
		t.number = apint.New(1)
		return
	}
	at, word := r.at, r.word()
	n, ok := new(big.Int).SetString(word[:min(len(word), maxDigits)], 10)
	if !ok || len(word) > maxDigits {
		fail(at, "expected a number")
	}
	t.number = apint.FromBig(n)
}

// call reads a form such as ctlz(%x) or load(i32, %p)<%loop>.
func (r *reader) call(t *phrase) bool {
	for kind := Select; kind <= Hoisted; kind++ {
		if kind == PtrToInt || kind == Unknown || !r.eat(kind.String()+"(") {
			continue
		}
		if t.kind = kind; kind == Load {
			t.to = r.typ()
			r.expect(",")
		}
		for len(t.args) == 0 || r.eat(",") {
			t.args = append(t.args, r.phrase())
		}
		if r.expect(")"); kind.IsEntry() {
			t.loop = r.loop()
		}
		return true
	}
	return false
}

// collect notes the constants and pointer types of the function, whose spellings are too many to parse here.
func (r *reader) collect() {
	f := r.x.f
	note := func(v ir.Value) {
		t := f.Type(v)
		if t.IsPointer() {
			r.pointers[f.Module.Types.String(t)] = t
		}
		if op := f.Op(v); f.IsConst(v) && op != ir.OpConstInt && op != ir.OpGlobal && (t.IsInt() || t.IsPointer()) {
			r.constants[irtext.Operand(f, v)] = v
		}
	}
	for _, p := range f.Params() {
		note(p)
	}
	for v := range f.AllInstrs() {
		note(v)
		for _, arg := range f.Args(v) {
			note(arg)
		}
	}
}

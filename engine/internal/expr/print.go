package expr

import (
	"slices"
	"strconv"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
)

// Parts are written out each time they occur, unless both the whole and the part are larger than these.
const (
	plainSize = 120
	namedSize = 12
)

// String returns e in LLVM's notation. A large part that occurs more than once is printed once, as in
// "($1 * $1) where $1 = ...", so the length is linear in the number of nodes.
func (x *Arena) String(e Expr) string { return x.Format(e, nil) }

// Format is String with text from flags after each recurrence's braces.
func (x *Arena) Format(e Expr, flags func(rec Expr) string) string {
	p := printer{x: x, flags: flags}
	if x.Size(e) > plainSize {
		p.uses, p.names = map[Expr]int{}, map[Expr]int{}
		p.countUses(e)
	}
	p.spell(e)
	separator := " where "
	for i := 0; i < len(p.named); i++ {
		p.text(separator)
		p.operand(p.named[i])
		p.text(" = ")
		p.spell(p.named[i])
		separator = ", "
	}
	return string(p.out)
}

type printer struct {
	x     *Arena
	flags func(Expr) string
	out   []byte
	uses  map[Expr]int
	names map[Expr]int
	named []Expr
}

func (p *printer) countUses(e Expr) {
	if p.uses[e]++; p.uses[e] == 1 {
		for _, operand := range p.x.Args(e) {
			p.countUses(operand)
		}
		if address := p.x.Address(e); address != None {
			p.countUses(address)
		}
	}
}

func (p *printer) text(parts ...string) {
	for _, part := range parts {
		p.out = append(p.out, part...)
	}
}

func (p *printer) operand(e Expr) {
	if p.x.Size(e) <= namedSize || p.uses[e] < 2 {
		p.spell(e)
		return
	}
	if p.names[e] == 0 {
		p.named = append(p.named, e)
		p.names[e] = len(p.named)
	}
	p.text("$", strconv.Itoa(p.names[e]))
}

func (p *printer) list(e Expr, open, separator, closing string) {
	p.text(open)
	for i, operand := range p.x.Args(e) {
		if i > 0 {
			p.text(separator)
		}
		p.operand(operand)
	}
	p.text(closing)
}

func (p *printer) spell(e Expr) {
	x := p.x
	switch kind := x.Kind(e); kind {
	case Constant:
		if c, _ := x.Constant(e); x.Bits(e) == 1 {
			p.out = strconv.AppendBool(p.out, !c.IsZero())
		} else {
			p.out = c.Append(p.out)
		}
	case VScale:
		p.text("vscale")
	case Unknown:
		p.text(x.leafText(x.Value(e)))
	case Load, StrLen, Hoisted:
		p.entry(e)
	case Trunc, ZExt, SExt, PtrToInt:
		p.text("(", kind.String(), " ", x.typeText(x.Arg(e, 0)))
		p.list(e, " ", "", " to ")
		p.text(x.typeText(e), ")")
	case Add:
		p.list(e, "(", " + ", ")")
	case Mul:
		p.list(e, "(", " * ", ")")
	case UDiv:
		p.list(e, "(", " /u ", ")")
	case ICmp:
		open := "("
		if p.hidesWidth(e) {
			open += x.typeText(x.Arg(e, 0)) + " "
		}
		p.list(e, open, " "+x.Pred(e).String()+" ", ")")
	case Select, Ctlz, Cttz, Ctpop, Sqrt:
		p.list(e, kind.String()+"(", ", ", ")")
	case AddRec:
		p.list(e, "{", ",+,", "}")
		if p.flags != nil {
			p.text(p.flags(e))
		}
		p.text("<", x.f.BlockRef(x.g.Header(x.Loop(e))), ">")
	default:
		p.list(e, "(", " "+kind.String()+" ", ")")
	}
}

// hidesWidth reports whether a reader would mistake the width of a comparison's operands, as of ({0,+,1}<%l> ult 5)
// where the recurrence is not as wide as the loop's counter.
func (p *printer) hidesWidth(comparison Expr) bool {
	x, seen := p.x, map[Expr]bool{}
	var showsWidth func(e Expr) bool
	showsWidth = func(e Expr) bool {
		switch kind := x.Kind(e); {
		case x.Bits(e) == 1, kind == Unknown, kind.IsEntry(), kind == Trunc, kind == PtrToInt, kind.IsExtension():
			return true
		case seen[e]:
			return false
		case kind == Select:
			seen[e] = true
			return slices.ContainsFunc(x.Args(e)[1:], showsWidth)
		}
		seen[e] = true
		return slices.ContainsFunc(x.Args(e), showsWidth)
	}
	if slices.ContainsFunc(x.Args(comparison), showsWidth) {
		return false
	}
	first := x.Arg(comparison, 0)
	return p.uses != nil || x.Kind(first) != AddRec || x.counterBits(x.Loop(first)) != x.Bits(first)
}

func (x *Arena) typeText(e Expr) string { return x.f.Module.Types.String(x.Type(e)) }

func (x *Arena) leafText(v ir.Value) string { return irtext.Operand(x.f, v) }

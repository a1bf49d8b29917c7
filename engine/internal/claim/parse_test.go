package claim_test

import (
	"strings"
	"testing"

	"scevscript/engine/internal/check/checktest"
	"scevscript/engine/internal/claim"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/irtext/irtest"
)

// The parser belongs to package expr. It is tested here, where every expression that the analysis makes is at hand.

func TestEveryPrintedExpressionIsReadBack(t *testing.T) {
	kinds := map[expr.Kind]bool{}
	for seed := range uint64(150) {
		options := gen.Varied(seed)
		options.Memory = seed%3 == 0
		a := checktest.Analyze(t, irtest.Func(t, gen.Program(seed, options)))
		for _, c := range claim.All(a).Claims {
			if c.Expr == expr.None {
				continue
			}
			a.X.Any(c.Expr, func(part expr.Expr) bool { kinds[a.X.Kind(part)] = true; return false })
			if got, err := a.X.Parse(a.String(c.Expr), a.X.Bits(c.Expr)); err != nil || got != c.Expr {
				t.Fatalf("seed %d: %s is read as %s, %v", seed, a.String(c.Expr), a.X.String(got), err)
			}
		}
	}
	if len(kinds) < 18 {
		t.Errorf("only these kinds occurred: %v", kinds)
	}
}

const named = `
@g = global i32 0
define void @f(i32 %n, i8 %"a b", ptr %p, float %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %q = sdiv i32 %n, 3
  %c = icmp eq ptr %p, null
  br i1 %c, label %loop, label %exit
exit:
  ret void
}`

func TestParse(t *testing.T) {
	x := checktest.Analyze(t, irtest.Func(t, named)).X
	for text, want := range map[string]string{
		"i8 -2":                              "-2",
		"(%n + -1 + 1)<nsw>":                 "%n",
		`(zext i8 %"a b" to i32)`:            `(zext i8 %"a b" to i32)`,
		"{(4 + %p),+,4}<nuw><nw><%loop>":     "{(4 + %p),+,4}<%loop>",
		"($1 * $1) where $1 = (%n smax 1)":   "((1 smax %n) * (1 smax %n))",
		"load(i32, (8 + @g))<%loop>":         "load(i32, (8 + @g))<%loop>",
		"strlen(%p)<%loop>":                  "strlen(%p)<%loop>",
		"hoisted(%q)<%loop>":                 "hoisted(%q)<%loop>",
		"(i8 {0,+,1}<%loop> ult 5)":          "(i8 {0,+,1}<%loop> ult 5)",
		"(i32 {0,+,1}<%loop> ult 5)":         "({0,+,1}<%loop> ult 5)",
		"sqrt(ctpop(%n))":                    "sqrt(ctpop(%n))",
		"(ptrtoint ptr %p to i64)":           "(ptrtoint ptr %p to i64)",
		"(%n + %missing)":                    "at character 7: @f has no value %missing",
		`(%n + %"a b")`:                      "at character 7: this has 8 bits, where 32 are needed",
		"(%p * 2)":                           "at character 2: a pointer cannot stand here",
		"(%n + 1 * 2)":                       "at character 9: this operator needs parentheses of its own",
		"{0,+,1}<%exit>":                     "no loop has the header %exit",
		"$1 where $1 = (1 + $1)":             "defined by itself",
		"%x":                                 "neither an integer nor a pointer",
		"i8 256":                             "does not fit in 8 bits",
		"(zext i32 %n to i8)":                "zext cannot convert",
		"{%next,+,1}<%loop>":                 "not defined before its loop",
		"":                                   "expected an expression",
		strings.Repeat("(", 100_000) + "%n)": "nested more than 2000 deep",
	} {
		e, err := x.Parse(text, 0)
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && x.String(e) != want {
			t.Errorf("%.50s is read as %s, %v; want %s", text, x.String(e), err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range []string{
		"{(4 + %p),+,4}<nw><%loop>", "($1 * $1) where $1 = (%n umin_seq 1)", "select((%n ult 3), load(i32, %p)<%loop>, ctlz(%n))",
		`(trunc i64 strlen(@g)<%loop> to i8)`, "((ptrtoint ptr null to i64) /u vscale)", `(sext i8 %"a b" to i32)`, "hoisted(%q)<%loop>", "i1 true",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		x := checktest.Analyze(t, irtest.Func(t, named)).X
		e, err := x.Parse(text, 0)
		if err != nil {
			return
		}
		if again, err := x.Parse(x.String(e), x.Bits(e)); err != nil || again != e {
			t.Errorf("%s is printed as %s, which is read as %s, %v", text, x.String(e), x.String(again), err)
		}
	})
}

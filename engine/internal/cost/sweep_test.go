package cost

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/poly"
)

// In these programs «a|b» picks one text and T is the type. STEP counts a loop's body or a recursive call.
const counting = `@steps = global i32 0
define void @step() {
  %old = load i32, ptr @steps
  %new = add i32 %old, 1
  store i32 %new, ptr @steps
  ret void
}
`

const runner = `define i32 @run(T %a, T %b) {
  call void @f(T %a, T %b)
  %all = load i32, ptr @steps
  ret i32 %all
}
`

// recursive is a function NAME that may call NEXT, and then ANY, before and inside a loop.
const recursive = `define void @NAME(T %a, T %b) {
entry:
  %go = icmp «sgt T %a, 0|sgt T %a, 0|sge T %a, -1|ne T %a, 0|ne T %a, 0|ugt T %a, 1|sgt T %a, %b|ne T %a, %b|eq T 0, 0»
  br i1 %go, label %work, label %done
work:
  %less = «add nsw T %a, -1|add nsw T %a, -1|add T %a, -1|add T %a, -1|add nsw T %a, -2|sdiv T %a, 2|add T %a, 0|add T %a, 0|add nsw T %a, 1»
  %other = add nsw T %b, «0|0|0|0|0|0|1|-1»
  OUTSIDE
  «||||STEP call void @ANY(T %less, T %b)|STEP call void @ANY(T %b, T %less)»
  br label %loop
loop:
  %i = phi T [ «0|0|%b», %work ], [ %i.next, %body ]
  %more = icmp slt T %i, «%a|%a|%b|2»
  br i1 %more, label %body, label %done
body:
  STEP
  INSIDE
  %i.next = add nsw T %i, 1
  br label %loop
done:
  ret void
}
`

const words = `@text = constant [16 x i8] c"\01\01\02\03\01\02\02\01\03\03\03\01\00\02\01\00"
define void @f(T %a, T %b) {
  %from = zext T %a to i64
  %inside = and i64 %from, 15
  %s = getelementptr i8, ptr @text, i64 %inside
  call void @g(ptr %s)
  ret void
}
define void @g(ptr noalias %s) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %s, %entry ], [ %r, %second ]
  %x = load i8, ptr %p
  %more = icmp ne i8 %x, 0
  br i1 %more, label %body, label %done
body:
  STEP
  br label %first
first:
  %q = phi ptr [ %p, %body ], [ %q.next, %first.step ]
  %tries = phi i8 [ 0, %body ], [ %tries.next, %first.step ]
  %y = load i8, ptr %q
  %blank = icmp «eq i8 %y, 1|eq i8 %y, 1|eq i8 %y, 2|ugt i8 %y, 1|ult i8 %tries, %y»
  br i1 %blank, label %first.step, label %second
first.step:
  STEP
  %tries.next = add i8 %tries, 1
  %q.next = getelementptr inbounds i8, ptr %q, i64 «1|1|1|0»
  br label %first
second:
  %r = phi ptr [ «%q|%q|%p», %first ], [ %r.next, %second.step ]
  %z = load i8, ptr %r
  %letter = icmp «ugt i8 %z, 1|ugt i8 %z, 1|eq i8 %z, 1|ne i8 %z, 0»
  br i1 %letter, label %second.step, label %loop
second.step:
  STEP
  %r.next = getelementptr inbounds i8, ptr %r, i64 1
  br label %second
done:
  ret void
}
`

// sweep checks the bound of function, in members of a family, on every pair of 4-bit arguments of @f. It wants some to have
// a bound that grows.
func sweep(t *testing.T, function string, family func(*rand.Rand) string, input func(*term, []apint.Int) apint.Int) {
	growing := 0
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		rng := rand.New(rand.NewPCG(seed, 3))
		text := regexp.MustCompile(`«[^»]*»`).ReplaceAllStringFunc(counting+family(rng)+runner, func(choice string) string {
			options := strings.Split(strings.Trim(choice, "«»"), "|")
			return options[rng.IntN(len(options))]
		})
		text = regexp.MustCompile(`\bT\b`).ReplaceAllString(strings.ReplaceAll(text, "STEP", "call void @step()\n"), []string{"i4", "i32"}[seed%2])
		m, c := costOf(t, text, function)
		if c.Steps.Why != "" || !c.Steps.Named {
			continue
		} else if c.Steps.bound.Poly().Degree() > 0 {
			growing++
		}
		machine := interp.New(t.Context(), m, interp.Options{Steps: 4_000})
		for pair := range int64(256) {
			args := []apint.Int{apint.New(pair/16 - 8), apint.New(pair%16 - 8)}
			bound, ok := c.Steps.Written.Eval(func(v *poly.Atom) (apint.Int, bool) { return input(termOf(v), args), true })
			if run := machine.Run(m.Func("run"), args); ok && run.Status == interp.Returned && bound.Less(run.Value.Bits) {
				t.Fatalf("seed %d: f%v takes %s steps, but %s is %s\n%s", seed, args, run.Value.Bits, c.Steps.Written.Format(Name), bound, text)
			}
		}
	}
	if t.Logf("%d programs have a bound that grows", growing); growing < int(*programs/50) {
		t.Error("too few bounds were put to the test")
	}
}

func argument(input *term, args []apint.Int) apint.Int {
	return args[input.param].Wrap(input.bits, input.signed)
}

const recurse = "STEP call void @NEXT(T %less, T %other)"

func TestMutualRecursion(t *testing.T) {
	sweep(t, "f", func(rng *rand.Rand) (text string) {
		names := []string{"f", "g", "h"}[:2+rng.IntN(2)]
		for i, name := range names {
			one := strings.NewReplacer("OUTSIDE", recurse, "INSIDE", "").Replace(recursive)
			text += strings.NewReplacer("NAME", name, "NEXT", names[(i+1)%len(names)], "ANY", names[rng.IntN(len(names))]).Replace(one)
		}
		return text
	}, argument)
}

func TestRecursionInALoop(t *testing.T) {
	sweep(t, "f", func(*rand.Rand) string {
		one := strings.NewReplacer("OUTSIDE", "", "INSIDE", recurse).Replace(recursive)
		return strings.NewReplacer("NAME", "f", "NEXT", "f", "ANY", "f").Replace(one)
	}, argument)
}

func TestAStringPaysForTheLoopsThatScanIt(t *testing.T) {
	sweep(t, "g", func(*rand.Rand) string { return words }, func(input *term, args []apint.Int) apint.Int {
		if input.kind != strlen {
			t.Fatal("the bound needs", input.phrase.Text)
		}
		from, _ := args[0].Unsigned(4).Int64()
		if from <= 12 {
			return apint.New(12 - from)
		}
		return apint.New(15 - from)
	})
}

package scev_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/check"
	"scevscript/engine/internal/check/checktest"
	"scevscript/engine/internal/claim"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
)

// A family is a loop with choices in it. «a|b» picks one text, T is
// the narrow type, W a wider one, K any constant, and P any predicate.
type family struct{ name, phis, body string }

const skeleton = `@cells = global [32 x i8] zeroinitializer
declare void @exit(i32)
define void @stop(T %v) {
  %now = icmp eq T %v, K
  br i1 %now, label %quit, label %back
quit:
  call void @exit(i32 0)
  unreachable
back:
  ret void
}
define T @f(T %a, T %b, T %c) «|mustprogress» {
entry:
  %middle = getelementptr inbounds i8, ptr @cells, i64 16
  %guard = «icmp P T %a, %b|icmp P T %b, K|icmp P T %c, K|icmp P T %a, K|icmp eq T 0, 0|icmp eq T 0, 0»
  br i1 %guard, label %loop, label %skip
loop:
PHIS
  «br label %body|br label %body|%k = phi T [ 0, %entry ], [ %k.next, %latch ]
  %k.next = add T %k, 1
  %spent = icmp eq T %k, %c
  br i1 %spent, label %skip, label %body»
body:
BODY
  br i1 %more, label %latch, label %exit
latch:
  «||||call void @stop(T %i)»
  br label %loop
exit:
  ret T %i
skip:
  ret T 0
}`

func families() []family {
	const (
		counter = "%i = phi T [ «%a|%a|%a|K|0», %entry ], [ %i.next, %latch ]\n"
		second  = "%j = phi T [ «%b|%b|K», %entry ], [ %j.next, %latch ]\n"
		step    = "%i.next = «add|add|sub» «|nsw|nuw|nuw nsw» T %i, «K|K|1|-1|%c»\n"
		test    = "%more = icmp P T «%i|%i.next», «%b|%b|K|0»"
	)
	return []family{
		{"affine", counter, step + test},
		{"offset", counter, step + "%v = «add|sub|mul|shl» «|nsw|nuw» T «%i|%i.next», «K|%c»\n%more = icmp P T %v, «%b|K»"},
		{"reflected", counter, step + "%v = sub «|nsw|nuw» T «K|%c», «%i|%i.next»\n%more = icmp P T %v, «%b|K»"},
		{"overflow check", counter, step + "%p = icmp P T %i, K\n%q = icmp P T %i.next, %b\n%more = «and i1 %p, %q|select i1 %p, i1 %q, i1 false»"},
		{"extended", counter, step + "%v = «zext|sext» T «%i|%i.next» to W\n%x = «zext|sext» T %b to W\n%y = «add|mul|sub» W %x, «K|0|1»\n%more = icmp P W %v, %y"},
		{"meeting", counter + second, step + "%j.next = «add|sub» «|nsw|nuw» T %j, «K|1»\n%more = icmp P T «%i|%i.next», «%j|%j.next»"},
		{"quadratic", "%i = phi T [ K, %entry ], [ %i.next, %latch ]\n%j = phi T [ K, %entry ], [ %j.next, %latch ]\n",
			"%i.next = add «|nsw|nuw» T %i, %j\n%j.next = add T %j, K\n%more = icmp P T «%i|%i.next», K"},
		{"shrinking", counter, "%i.next = «lshr|ashr|udiv|sdiv» T %i, «1|2|3»\n" + test},
		{"magnitude", counter, "%i.next = sdiv T %i, «2|3»\n%v = add T «%i|%i.next», «1|2»\n%more = icmp «ugt|uge|ult» T %v, «2|3|4|5»"},
		{"growing", counter, "%i.next = «mul|shl» «|nsw|nuw» T %i, «1|2|3|K»\n" + test},
		{"clearing", counter, "%less = add T %i, -1\n%i.next = and T %i, %less\n" + test},
		{"clamped down", counter, "%take = call T @llvm.«umin|smin».T(T %i, T «K|%c»)\n%i.next = sub T %i, %take\n" + test},
		{"clamped up", counter, "%gap = sub «|nsw» T %b, %i\n%take = call T @llvm.«umin|smin».T(T %gap, T «K|%c»)\n%i.next = add T %i, %take\n" + test},
		{"saturating", counter, "%i.next = call T @llvm.«uadd|usub|sadd|ssub».sat.T(T %i, T «K|%c»)\n" + test},
		{"checked", counter, "%pair = call {T, i1} @llvm.«uadd|usub|sadd|ssub|umul|smul».with.overflow.T(T %i, T «K|%c»)\n" +
			"%i.next = extractvalue {T, i1} %pair, 0\n%over = extractvalue {T, i1} %pair, 1\n%more = xor i1 %over, true"},
		{"ring", counter, "%up = add T %i, K\n%i.next = «and|urem|srem|or|xor» T %up, «3|K»\n" + test},
		{"trailing", counter + "%j = phi T [ «%c|K», %entry ], [ «%i|%i.next|%a|K», %latch ]\n", step + "%more = icmp P T %j, «%b|K»"},
		{"periodic", "%i = phi T [ «%a|K», %entry ], [ «%j|%flip», %latch ]\n%j = phi T [ %b, %entry ], [ %i, %latch ]\n",
			"%flip = «sub T %c, %i|xor T %i, K»\n%more = icmp P T %i, «%j|K»"},
		{"inclusive", counter, "%below = icmp «slt|ult|P» T %i, %b\n%one = zext i1 %below to T\n%i.next = add «|nsw|nuw» T %i, %one\n" +
			"%within = icmp «sle|ule|P» T %i.next, %b\n%more = «and i1 %below, %within|select i1 %below, i1 %within, i1 false»"},
		{"two tests", counter + second, step + "%j.next = add «|nsw|nuw» T %j, «K|1»\n%p = icmp P T «%i|%i.next», «%b|K»\n" +
			"%q = icmp P T «%j|%j.next|%i», «%c|K»\n%more = «and i1 %p, %q|or i1 %p, %q|select i1 %p, i1 %q, i1 false|select i1 %p, i1 true, i1 %q»"},
		{"short circuit", counter, step + "%p = icmp P T %i, «%b|K»\nbr i1 %p, «label %right, label %join|label %join, label %right»\n" +
			"right:\n%q = icmp P T «%i|%i.next», «%c|K»\nbr label %join\njoin:\n%more = phi i1 [ «false|false|true», %body ], [ %q, %right ]"},
		{"gated", counter, step + "%p = icmp P T «%i|%i.next», «%b|K»\n%shaky = add nsw T %c, «0|K»\n%q = icmp P T %shaky, K\n" +
			"br i1 «%p|%q», label %second, label %join\nsecond:\n«br i1 %q, label %join, label %skip|br i1 %p, label %join, label %skip|" +
			"switch T %shaky, label %skip [ T 1, label %join T 2, label %join ]»\njoin:\n%limit = add «|nsw» T %b, K\n%more = icmp P T %i, %limit"},
		{"either fixed", counter, step + "%p = icmp P T «%i|%i.next», «%b|K»\n%shaky = add nsw T %c, «0|K»\n%q = icmp P T %shaky, K\n" +
			"%more = «or i1 %p, %q|select i1 %p, i1 true, i1 %q|select i1 %q, i1 true, i1 %p»"},
		{"drifting", counter, "%odd = trunc T %i to i1\n%by = select i1 %odd, T «K|1|%c», T «K|1|2»\n%i.next = «add|sub» «|nsw|nuw» T %i, %by\n" + test},
		{"drifting pair", counter + second, "%mix = xor T %i, %j\n%side = icmp P T %mix, %c\n%up = add «|nsw|nuw» T %i, «1|K»\n%down = «sub|add» «|nsw|nuw» T %j, «1|K»\n" +
			"%i.next = select i1 %side, T %up, T %i\n%j.next = select i1 %side, T «%j|%down», T %down\n%more = icmp P T «%i, %j|%i.next, %j.next»"},
		{"bisection", counter + second, "%sum = add «|nsw|nsw|nuw» T %i, %j\n%gap = sub «|nsw|nsw|nuw» T %j, %i\n" +
			"«%half = lshr T %gap, 1|%half = ashr T %gap, 1|%half = sdiv T %gap, 2»\n" +
			"«%mid = add nsw T %half, %i|%mid = add T %half, %i|%mid = sdiv T %sum, 2|%mid = ashr T %sum, 1|%mid = lshr T %sum, 1»\n%side = icmp P T %mid, %c\n%above = add «|nsw|nuw» T %mid, «1|1|0»\n%under = add «|nsw» T %mid, «0|-1»\n" +
			"%i.next = select i1 %side, T %above, T %i\n%j.next = select i1 %side, T %j, T %under\n%more = icmp «slt|ult|sle|ule|ne» T «%i, %j|%i.next, %j.next»"},
		{"halving", counter, "%half = «lshr|ashr» T %i, 1\n%side = icmp P T %half, %c\n%rest = sub «|nsw» T %i, %half\n%less = add T %rest, «-1|0»\n" +
			"%i.next = select i1 %side, T %less, T %half\n" + test},
		{"inner loop", counter, "br label %inner\ninner:\n%j = phi T [ «%i|%i|0|%b», %body ], [ %j.next, %again ]\n%s = phi T [ %i, %body ], [ %s.next, %again ]\n" +
			"%j.next = «add|sub» «|nsw|nuw» T %j, «1|1|K»\n%s.next = «add|add|sub» «|nsw|nuw» T %s, «1|K|%j|%c»\n%p = icmp P T «%j|%j.next|%i|%s», «%b|K»\n" +
			"br i1 «%p|true», label %again, label «%done|%exit|%skip»\nagain:\n%q = icmp P T «%j|%j.next», «%i|%b|%c|K|K»\nbr i1 %q, label %inner, label %done\n" +
			"done:\n%i.next = add «|nsw|nuw» T «%i|%s|%s.next|%j|%j.next», «0|1|K»\n" + test},
		{"loops in a row", counter, "br label %inner\ninner:\n%j = phi T [ «%i|0|%b», %body ], [ %j.next, %inner ]\n%lag = phi T [ «%i|K», %body ], [ «%j|%j.next», %inner ]\n" +
			"%j.next = add «|nsw|nuw» T %j, «1|-1|K»\n%p = icmp P T «%j|%j.next|%lag», «%b|%i|K»\nbr i1 %p, label %inner, label %next\n" +
			"next:\n%s = phi T [ «%j|%j.next|%lag», %inner ], [ %s.next, %next ]\n%s.next = add «|nsw|nuw» T %s, «1|-1|K»\n%v = «zext|sext» T «%s|%lag|%j» to W\n" +
			"%q = icmp P T «%s|%s.next», «%j|%i|%c|K»\nbr i1 %q, label %next, label %done\ndone:\n%i.next = add «|nsw|nuw» T «%i|%s|%lag», «1|K»\n" + test},
		{"irreducible", counter, "%p = icmp P T %i, «%c|K»\nbr i1 %p, label %left, label %right\nleft:\n%u = phi T [ «%i|K», %body ], [ %v.next, %right ]\n" +
			"%u.next = add «|nsw|nuw» T %u, «1|K»\n%q = icmp P T %u, «%b|K»\nbr i1 %q, label %right, label «%done|%exit»\nright:\n%v = phi T [ %i, %body ], [ %u.next, %left ]\n" +
			"%v.next = add «|nsw|nuw» T %v, «0|K»\n%r = icmp P T «%v|%i», «%b|K»\nbr i1 %r, label %left, label %done\ndone:\n" + step + test},
		{"two latches", "%i = phi T [ «%a|K», %entry ], [ %i.next, %latch ], [ «%i.next|%i.next|%i|%other», %side ]\n",
			step + "%other = add «|nsw|nuw» T %i, «1|K»\n%p = icmp P T «%i|%i.next», «%c|K»\nbr i1 %p, label %side, label %rest\n" +
				"side:\nswitch T «%i|%i.next|%b», label %loop [ T K, label «%rest|%exit|%skip» ]\nrest:\n" + test},
		{"pointer", counter + "%p = phi ptr [ %middle, %entry ], [ %p.next, %latch ]\n",
			step + "%p.next = getelementptr «|inbounds|inbounds|nuw|nusw» «i8|i16», ptr %p, T «1|-1|K|%c»\n" +
				"%at = getelementptr «|inbounds|inbounds nuw» i8, ptr «%p|%middle», T «%i|K»\n«||store i8 0, ptr %at»\n" +
				"%end = getelementptr «|inbounds|inbounds» «i8|i16», ptr «%middle|%middle|%p», T «%b|K|%i»\n" +
				"%more = icmp P ptr «%p|%p.next|%at», %end"},
		{"gated shrinking", counter, "%i.next = «lshr|ashr|sdiv» T %i, «1|1|2»\n%p = icmp P T «%i|%i.next», «0|K|%b»\n%q = icmp P T %b, K\n" +
			"br i1 %p, label %join, label %second\nsecond:\nbr i1 %q, label %join, label %skip\njoin:\n%more = icmp P T %a, K"},
		{"idioms", counter, step + "%p = icmp P T %i, «%b|K»\n%u = select i1 %p, T «%i|%i.next|K», T «%b|K|%i»\n" +
			"%v = «and|or|or disjoint|xor|lshr|ashr|shl|urem|srem|udiv|sdiv|mul» T «%u|%i», «K|K|%c»\n%w = «zext|sext|zext nneg» T %v to W\n" +
			"%more = icmp P W %w, K"},
	}
}

// instance makes one member of a family, on integers of a given width.
func (f family) instance(rng *rand.Rand, bits int) string {
	text := strings.NewReplacer("PHIS", f.phis, "BODY", f.body).Replace(skeleton)
	text = regexp.MustCompile(`«[^»]*»`).ReplaceAllStringFunc(text, func(choice string) string {
		options := strings.Split(strings.Trim(choice, "«»"), "|")
		return options[rng.IntN(len(options))]
	})
	predicates := strings.Fields("eq ne ne ult ult ule ugt uge slt slt sle sgt sge")
	text = regexp.MustCompile(`\b[TWKP]\b`).ReplaceAllStringFunc(text, func(hole string) string {
		return map[string]string{
			"T": fmt.Sprint("i", bits), "W": fmt.Sprint("i", bits+2),
			"K": fmt.Sprint(rng.IntN(1<<bits) - 1<<(bits-1)), "P": predicates[rng.IntN(len(predicates))],
		}[hole]
	})
	if strings.Contains(f.phis, "%side ]") {
		text = strings.Replace(text, "[ %k.next, %latch ]", "[ %k.next, %latch ], [ %k.next, %side ]", 1)
	}
	for _, call := range regexp.MustCompile(`call (.*) (@llvm[^(]*)\(`).FindAllStringSubmatch(text, -1) {
		text += fmt.Sprintf("\ndeclare %s %s(i%d, i%[3]d)", call[1], call[2], bits)
	}
	return text
}

// TestRulesOnEveryInput checks every claim about sampled members of each family against every input. For a longer run:
// go test -run EveryInput -args 2000
func TestRulesOnEveryInput(t *testing.T) {
	members := 25
	if _, err := fmt.Sscan(flag.Arg(0), &members); flag.NArg() > 0 && err != nil {
		t.Fatal(err)
	}
	for _, f := range families() {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			bounded := 0
			for seed := range members {
				bits := 3 + seed%64/63
				text := f.instance(rand.New(rand.NewPCG(uint64(seed), uint64(members))), bits)
				fn := irtest.Parse(t, text).Func("f")
				inputs := slices.DeleteFunc(interp.Inputs(fn, 1<<(3*bits), 1), func(args []apint.Int) bool {
					return strings.Count(text, "%c") == 1 && !args[2].IsZero()
				})
				a := checktest.Analyze(t, fn)
				report := check.One(t.Context(), claim.All(a), inputs, interp.Options{Steps: 60 << bits})
				for _, refuted := range report.Refuted() {
					t.Fatalf("it is false that %s: on %v %s\n%s\n%s", refuted.Set.Describe(refuted.Claim), refuted.Args, refuted.Seen, irtext.Function(fn), a.Explain(1))
				}
				if a.Count(1).Max != expr.None {
					bounded++
				}
			}
			if bounded == 0 {
				t.Error("no member has a bound, so little was checked")
			}
		})
	}
}

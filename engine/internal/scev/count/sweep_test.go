package count_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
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
	"scevscript/engine/internal/scev/count"
)

// A family is a loop with choices in it. «a|b» picks one text, T is the narrow type, W a wider one, K any constant, and
// P any predicate. A file in testdata lists families, each as "== name", the header's phis, "--" and the body. Code
// for the entry block may come first, with another "--".
type family struct{ name, before, phis, body string }

const skeleton = `@cells = global [32 x i8] zeroinitializer
@text = global [8 x i8] c"\01\02\01\00\02\01\00\01"
@classes = constant [4 x i8] c"«\00|\00|\01»\01\03\02"
declare void @exit(i32)
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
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
BEFORE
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

func readFamilies(t *testing.T, path string) (families []family) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	common := strings.NewReplacer(
		"COUNTER", "%i = phi T [ «%a|%a|%a|K|0», %entry ], [ %i.next, %latch ]",
		"SECOND", "%j = phi T [ «%b|%b|K», %entry ], [ %j.next, %latch ]",
		"STEP", "%i.next = «add|add|sub» «|nsw|nuw|nuw nsw» T %i, «K|K|1|-1|%c»",
		"TEST", "%more = icmp P T «%i|%i.next», «%b|%b|K|0»")
	for _, section := range strings.Split(common.Replace(string(text)), "== ")[1:] {
		name, rest, _ := strings.Cut(section, "\n")
		parts := append([]string{""}, strings.Split(rest, "--\n")...)
		parts = parts[len(parts)-3:]
		families = append(families, family{name, parts[0], parts[1], parts[2]})
	}
	return families
}

// instance makes one member of a family, on integers of a given width.
func (f family) instance(rng *rand.Rand, bits int) string {
	text := strings.NewReplacer("BEFORE", f.before, "PHIS", f.phis, "BODY", f.body).Replace(skeleton)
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
	if rng.IntN(4) == 0 && !strings.Contains(f.phis, "%side ]") { // an exit after the family's own
		late := fmt.Sprintf("passed:\n%%late = icmp %s i%d %%i, %d\nbr i1 %%late, label %%skip, label %%latch\nlatch:",
			predicates[rng.IntN(len(predicates))], bits, rng.IntN(1<<bits)-1<<(bits-1))
		text = strings.Replace(text, "label %latch, label %exit\nlatch:", "label %passed, label %exit\n"+late, 1)
	}
	for _, call := range regexp.MustCompile(`call (.*) (@llvm[^(]*)\(`).FindAllStringSubmatch(text, -1) {
		text += fmt.Sprintf("\ndeclare %s %s(i%d, i%[3]d)", call[1], call[2], bits)
	}
	return text
}

// TestRulesOnEveryInput checks every claim about sampled members of each family against every input. One member in eight
// has 4 bits and the rest have 3. For a longer run: go test -run EveryInput -args 2000
func TestRulesOnEveryInput(t *testing.T) {
	members := 32
	if _, err := fmt.Sscan(flag.Arg(0), &members); flag.NArg() > 0 && err != nil {
		t.Fatal(err)
	}
	paths, _ := filepath.Glob("testdata/*.sweep")
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".sweep")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			used := false
			for _, f := range readFamilies(t, path) {
				used = f.sweep(t, members, name) || used
			}
			if !used && slices.Contains(count.Rules(), name) {
				t.Error("the rule answered for no member, so it was not checked")
			}
		})
	}
}

func TestEveryRuleHasASweep(t *testing.T) {
	for _, name := range count.Rules() {
		if _, err := os.Stat(filepath.Join("testdata", name+".sweep")); err != nil {
			t.Error(err)
		}
	}
}

// sweep checks members of a family, and reports whether a rule answered for any.
func (f family) sweep(t *testing.T, members int, rule string) (used bool) {
	bounded := false
	for seed := range members {
		bits := 3 + seed%8/7
		text := f.instance(rand.New(rand.NewPCG(uint64(seed), uint64(members))), bits)
		fn := irtest.Parse(t, text).Func("f")
		inputs := slices.DeleteFunc(interp.Inputs(fn, 1<<(3*bits), 1), func(args []apint.Int) bool {
			return strings.Count(text, "%c") == 1 && !args[2].IsZero()
		})
		a := checktest.Analyze(t, fn)
		if a.G.NumLoops() == 0 {
			continue
		}
		report := check.One(t.Context(), claim.All(a), inputs, interp.Options{Steps: 60 << bits})
		for _, refuted := range report.Refuted() {
			t.Fatalf("%s: it is false that %s: on %v %s\n%s\n%s",
				f.name, refuted.Set.Describe(refuted.Claim), refuted.Args, refuted.Seen, irtext.Function(fn), a.Explain(1))
		}
		bounded, used = bounded || a.Count(1).Max != expr.None, used || a.UsesRule(1, rule)
	}
	if !bounded {
		t.Errorf("no member of %q has a bound, so little was checked", f.name)
	}
	return used
}

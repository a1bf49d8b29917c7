package equiv

import (
	"context"
	"flag"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/interp"
)

var (
	firstSeed = flag.Uint64("first", 0, "the first seed of the generated programs")
	seeds     = flag.Uint64("seeds", 16, "how many programs to generate")
)

const declarations = `
declare void @beep() nounwind willreturn
declare i32 @llvm.smax.i32(i32, i32)
`

// Each of these is wrong in a way that an encoding can easily overlook.
func TestSubtleWrongRewritesAreNotProved(t *testing.T) {
	const (
		toInt   = "; %r = bitcast float %x to i32"
		forEver = "br label %l; l: br label %l; x:" + zero
		branch  = "%t = icmp eq i32 %v, 0; br i1 %t, label %y, label %z; y: br label %z; z:"
	)
	for name, body := range map[string]string{
		"the sign of a conversion": "%x = «sitofp|uitofp» i32 %n to float" + toInt,
		"a conversion as a cast":   "%x = «sitofp|bitcast» i32 %n to float" + toInt,
		"a flag on a phi":          "%v = load float, ptr %p; br label %x; x: %w = phi «|nnan» float [ %v, %entry ]; %r = bitcast float %w to i32",
		"a flag on a loop's phi": "%v = load float, ptr %p;" + enter + "%x = phi «|nnan» float [ %v, %entry ], [ %x, %loop ];" + repeat +
			"%r = bitcast float %x to i32",
		"a range on an operand":  "%r = call i32 @llvm.smax.i32(i32 «|range(i32 0, 5)» %n, i32 1)",
		"a load that kept align": "%a = load ptr, ptr %p, !align !{i64 8}; %b = load ptr, ptr %p; %r = ptrtoint ptr «%b|%a» to i32",
		"a call before no end":   "«call void @beep();|»" + forEver,
		"a new call before it":   "«|call void @beep();»" + forEver,
		"a start that may be poison": "%v = load i32, ptr %p;" + enter + "%s = phi i32 [ %v, %entry ], [ 0, %loop ];" + repeat +
			"«|" + branch + "»" + zero,
		"a later start that may be poison": "%v = load i32, ptr %p; «|" + branch + "» br label %pre; pre: " + strings.Replace(enter, "%entry", "%pre", 1) +
			"%s = phi i32 [ %v, %pre ], [ 0, %loop ];" + repeat + zero,
		"a freeze repeated": "%a = freeze i32 %n; «|%b = freeze i32 %n;» %r = sub i32 %a, «%a|%b»",
		"a freeze sunk into a loop": "«%v = freeze i32 poison;|»" + enter + elements + "«|%v = freeze i32 poison;» store i32 %v, ptr %a;" +
			repeat + zero,
		"a load before its guard": "%c = icmp eq i32 %n, 0; «|%v = load i32, ptr %p;» br i1 %c, label %x, label %y; y: «%v = load i32, ptr %p;|» br label %x; " +
			"x: %r = phi i32 [ 0, %entry ], [ %v, %y ]",
		"a division before a call": "«|%r = udiv i32 7, %n;» call void @use(ptr %p); «%r = udiv i32 7, %n|»",
		"a load after a call":      "«%v = load i32, ptr %p;|» call void @use(ptr %p); «|%v = load i32, ptr %p;»" + zero,
		"a stricter alignment":     "%r = load i32, ptr %p, align «4|8»",
		"an equal pointer":         "%c = icmp eq ptr %p, %q; br i1 %c, label %y, label %x; y: store i32 1, ptr «%p|%q»; br label %x; x:" + zero,
		"a store of what was read": "%r = load i32, ptr %p; «|store i32 %r, ptr %p»",
		"a new type tag":           "store i32 1, ptr %p, !tbaa !2; store i16 2, ptr %q«|, !tbaa !3»;" + zero,
		"a tail call":              "%s = alloca i32; «|tail» call void @use(ptr %s);" + zero,
		"inbounds":                 "%a = getelementptr «|inbounds» i8, ptr %p, i32 %n; %r = ptrtoint ptr %a to i32",
		"a loop that may not end":  "«|br label %l; l: %i = phi i32 [ 0, %entry ], [ %j, %l ]; %j = add i32 %i, 2; %c = icmp ne i32 %j, %n; br i1 %c, label %l, label %x; x:»" + zero,
		"one late iteration": enter + "%late = icmp eq i32 %i, 2000000000; %v = select i1 %late, i32 «0|1», i32 0; store i32 %v, ptr %p;" +
			repeat + zero,
	} {
		before, after := rewritten(body)
		if proves(t, before+declarations, after+declarations, z3(t)) {
			t.Errorf("%s is proved", name)
		}
	}
	plain, _ := rewritten("store ptr %p, ptr %q; %r = add i32 %n, 0")
	for old, promised := range map[string]string{
		"(i32 %n": "(i32 range(i32 0, 5) %n", "(i32 %n,": "(i32 noundef %n,", "ptr %p, ptr %q)": "ptr nonnull %p, ptr %q)", "ptr %q)": "ptr align 16 %q)",
		"define i32": "define noundef i32", "i32 @f": "range(i32 0, 5) i32 @f", ") personality": ") memory(read) personality",
	} {
		if proves(t, plain, strings.Replace(plain, old, promised, 1), z3(t)) {
			t.Errorf("%s is proved", promised)
		}
	}
	before, _ := rewritten("invoke void @use(ptr %p) to label %x unwind label %pad; pad: %e = landingpad { ptr, i32 } cleanup; br label %x; x:" + zero)
	if proves(t, before, strings.Replace(before, "personality ptr @personality", "personality ptr @next", 1), z3(t)) {
		t.Error("another personality is proved")
	}
}

// damage changes a program in one place, or returns it as it is.
func damage(text string, rng *rand.Rand) string {
	swaps := [][2]string{{" slt ", " sle "}, {" ult ", " ule "}, {" sgt ", " ugt "}, {"icmp ne", "icmp ult"}, {"sext", "zext"}, {"add i", "add nsw i"},
		{"add i", "add nuw i"}, {"= add", "= sub"}, {", 1\n", ", 2\n"}, {"[ 0,", "[ 1,"}, {"getelementptr i8", "getelementptr inbounds i8"}}
	swap := swaps[rng.IntN(len(swaps))]
	pieces := strings.Split(text, swap[0])
	at := 1 + rng.IntN(len(pieces))
	if at == len(pieces) {
		return text
	}
	return strings.Join(pieces[:at], swap[0]) + swap[1] + strings.Join(pieces[at:], swap[0])
}

// hasty gives up early, after a fixed amount of work. A false proof comes as quickly as a true one.
func hasty(t *testing.T) solver {
	solve, limit, scripts := z3(t), regexp.MustCompile(`:rlimit [1-9]\d*`), 0
	return func(ctx context.Context, script string) (string, error) {
		if scripts++; scripts > 16 {
			return "", nil
		}
		return solve(ctx, limit.ReplaceAllString(script, ":rlimit 50000"))
	}
}

func TestNoDamageThatARunShowsIsProved(t *testing.T) {
	tried, thirdMember := 0, regexp.MustCompile(`extractvalue .*, 2\n`)
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		text := gen.Program(seed, gen.Options{Bits: 4, Simple: seed%4 > 0, Depth: 1 + int(seed%8/7), Arrays: seed%8 == 0})
		if !proves(t, text, text, hasty(t)) { // then failing to prove a damaged copy shows nothing
			continue
		}
		rng := rand.New(rand.NewPCG(seed, 1))
		for range 20 {
			damaged := damage(text, rng)
			if thirdMember.MatchString(damaged) {
				continue // a pair has none
			}
			_, f, g := pairOf(t, text, damaged)
			if damaged == text || interp.Compare(t.Context(), f, g, interp.Inputs(f, 256, 1), interp.Options{Steps: 300, Stubs: true}).Difference == "" {
				continue
			}
			if proves(t, text, damaged, hasty(t)) {
				t.Errorf("seed %d: it is proved that\n%s\nmay replace\n%s", seed, damaged, text)
			}
			tried++
			break
		}
	}
	if t.Log(tried, "programs were damaged visibly"); tried < int(*seeds)/4 {
		t.Error("that is too few")
	}
}

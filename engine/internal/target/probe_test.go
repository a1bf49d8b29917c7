package target

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A probe is a function for llc to compile, with what the table predicts of the result.
type probe struct {
	what    string
	ir      string // the parameters and body
	returns string
	holds   func(instructions []string) bool
}

func takes(n int) func([]string) bool { return func(got []string) bool { return len(got) == n } }

// takesOnlyIf predicts exactly n instructions if the table says so, and more otherwise.
func takesOnlyIf(n int, table bool) func([]string) bool {
	return func(got []string) bool { return table == (len(got) <= n) }
}

func TestTablesAgreeWithLLC(t *testing.T) {
	llc, err := exec.LookPath("llc-22")
	if err != nil {
		t.Skip("llc-22 is not installed")
	}
	for _, c := range []struct {
		target *Target
		flags  []string
	}{
		{X86(), []string{"-mtriple=x86_64-linux-gnu", "-relocation-model=pic"}},
		{X86Static(), []string{"-mtriple=x86_64-linux-gnu", "-relocation-model=static"}},
		{AArch64(), []string{"-mtriple=aarch64-linux-gnu"}},
		{RISCV64(), []string{"-mtriple=riscv64-linux-gnu", "-mattr=+m,+a,+f,+d,+c"}},
	} {
		t.Run(c.target.Name, func(t *testing.T) {
			probes := slices.Concat(addressProbes(c.target), indexingProbes(c.target), immediateProbes(c.target),
				arithmeticProbes(c.target), registerProbes(c.target))
			for i, got := range compile(t, llc, c.flags, probes) {
				if !probes[i].holds(got) {
					t.Errorf("%s: the table does not predict %q", probes[i].what, got)
				}
			}
		})
	}
}

// compile returns each probe's instructions, without its returns.
func compile(t *testing.T, llc string, flags []string, probes []probe) [][]string {
	var module strings.Builder
	module.WriteString("@g = dso_local global [64 x i64] zeroinitializer\ndeclare void @callee()\n")
	for i, p := range probes {
		fmt.Fprintf(&module, "define %s @probe%d%s\n", p.returns, i, p.ir)
	}
	command := exec.Command(llc, append([]string{"-O2", "-disable-lsr", "-o", "-"}, flags...)...)
	command.Stdin = strings.NewReader(module.String())
	assembly, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("llc: %v\n%s", err, assembly)
	}
	bodies := regexp.MustCompile(`(?ms)^probe\d+:(.*?)^\.Lfunc_end`).FindAllStringSubmatch(string(assembly), -1)
	if len(bodies) != len(probes) {
		t.Fatalf("llc printed %d of %d probes", len(bodies), len(probes))
	}
	instruction := regexp.MustCompile(`(?m)^\t[a-z].*`)
	compiled := make([][]string, len(probes))
	for i, body := range bodies {
		compiled[i] = slices.DeleteFunc(instruction.FindAllString(body[1], -1), func(line string) bool {
			return strings.HasPrefix(line, "\tret")
		})
	}
	return compiled
}

// edges lists the ends of each span and the constants just beyond them.
func edges(spans Spans, unit int64) []int64 {
	var found []int64
	for _, s := range spans {
		if s.Max < 1<<40 {
			found = append(found, (s.Min-2)*unit, s.Min*unit, s.Max*unit, (s.Max+2)*unit)
		}
	}
	return found
}

func addressProbes(t *Target) []probe {
	var probes []probe
	for _, size := range []int64{1, 4, 8} {
		offsets := []int64{0, 3, 64}
		for _, m := range t.Modes {
			offsets = slices.Concat(offsets, edges(m.Offsets, 1), edges(m.Offsets, size))
		}
		for _, scale := range []int64{0, 1, 2, 4, 8, 16} {
			for _, offset := range offsets {
				probes = append(probes, addressProbe(t, Address{Base: true, Scale: scale, Offset: offset}, size))
			}
			probes = append(probes, addressProbe(t, Address{Global: true, Scale: max(scale, 1), Offset: 8}, size))
		}
	}
	return probes
}

func addressProbe(t *Target, a Address, size int64) probe {
	base := "%p"
	if a.Global {
		base = "@g"
	}
	return probe{
		what: fmt.Sprintf("a %d-byte store to %+v", size, a), returns: "void",
		ir: fmt.Sprintf(`(ptr %%p, i64 %%i, i%[1]d %%v) {
			%%s = mul i64 %%i, %[2]d
			%%q = getelementptr i8, ptr %[3]s, i64 %%s
			%%r = getelementptr i8, ptr %%q, i64 %[4]d
			store i%[1]d %%v, ptr %%r
			ret void }`, 8*size, a.Scale, base, a.Offset),
		holds: takesOnlyIf(1, t.Folds(a, Access{Size: size})),
	}
}

func indexingProbes(t *Target) []probe {
	var probes []probe
	for _, step := range slices.Concat([]int64{8}, edges(t.PostIndex, 1), edges(t.PreIndex, 1)) {
		for address, table := range map[string]bool{
			"%p": t.PostIndexes(step, Access{Size: 8}),
			"%q": t.PreIndexes(step, Access{Size: 8}),
		} {
			probes = append(probes, probe{
				what: fmt.Sprintf("a store to %s that steps by %d", address, step), returns: "ptr",
				ir: fmt.Sprintf(`(ptr %%p, i64 %%v) {
					%%q = getelementptr i8, ptr %%p, i64 %d
					store i64 %%v, ptr %s
					ret ptr %%q }`, step, address),
				holds: takesOnlyIf(1, table),
			})
		}
	}
	return probes
}

// branchOn ends a probe with a branch on %c around one store.
const branchOn = "br i1 %c, label %yes, label %no\nyes: store volatile i64 %x, ptr %p\nbr label %no\nno: ret void }"

func immediateProbes(t *Target) []probe {
	var probes []probe
	for _, n := range edges(t.AddImmediates, 1) {
		probes = append(probes, probe{
			what: fmt.Sprint("adding ", n), returns: "i64",
			ir:    fmt.Sprintf("(i64 %%x) { %%y = add i64 %%x, %d\nret i64 %%y }", n),
			holds: takesOnlyIf(1, t.AddImmediates.Contains(n)),
		})
	}
	for _, n := range edges(t.CompareImmediates, 1) {
		probes = append(probes, probe{
			what: fmt.Sprint("comparing with ", n), returns: "void",
			ir:    fmt.Sprintf("(i64 %%x, ptr %%p) { %%c = icmp eq i64 %%x, %d\n%s", n, branchOn),
			holds: takesOnlyIf(t.Costs.Compare+2, t.CompareImmediates.Contains(n)),
		})
	}
	constants := []int64{0x12345679}
	for _, s := range t.MoveImmediates {
		constants = append(constants, s.Min, s.Max-s.Max%max(s.Step, 1))
	}
	for _, n := range constants {
		probes = append(probes, probe{
			what: fmt.Sprint("the constant ", n), returns: "i64",
			ir:    fmt.Sprintf("() { ret i64 %d }", n),
			holds: func(got []string) bool { return len(got) <= t.ConstantCost(n) },
		})
	}
	return probes
}

func arithmeticProbes(t *Target) []probe {
	value := func(what, body string, holds func([]string) bool) probe {
		return probe{what, "(i64 %a, i64 %b, i64 %c) {\n" + body + "\nret i64 %y }", "i64", holds}
	}
	probes := []probe{
		value("a multiply-add", "%m = mul i64 %b, %c\n%y = add i64 %a, %m", takesOnlyIf(1, t.MultiplyAdd)),
		{"extending an index", `(ptr %p, i32 %i) { %w = sext i32 %i to i64
			%q = getelementptr i32, ptr %p, i64 %w
			store i32 %i, ptr %q
			ret void }`, "void", takesOnlyIf(1, t.ExtendsIndex)},
		value("keeping an operand", "%y = xor i64 %b, %c", takesOnlyIf(1, !t.TwoAddress)),
		{"a compare and branch", "(i64 %x, i64 %n, ptr %p) { %c = icmp slt i64 %x, %n\n" + branchOn, "void", takes(t.Costs.Compare + 2)},
		{"testing a sum for its sign", "(i64 %a, ptr %p) { %x = add i64 %a, 8\n%c = icmp slt i64 %x, 0\n" + branchOn, "void",
			takesOnlyIf(3, t.AddSetsFlags || t.Costs.Compare == 0)},
	}
	for _, scale := range []int64{2, 4, 8, 16, 256, -4, 7} {
		body := fmt.Sprintf("%%s = mul i64 %%b, %d\n%%y = add i64 %%a, %%s", scale)
		probes = append(probes, value(fmt.Sprint("adding a multiple of ", scale), body, takesOnlyIf(1, t.AddsScaled(scale))))
	}
	body := "%s = shl i64 %b, 2\n%t = add i64 %a, %s\n%y = add i64 %t, 40"
	return append(probes, value("adding an index and an offset", body, takesOnlyIf(1, t.AddScaledOffset)))
}

// registerProbes keeps as many values live as the table allows, and then one more, with and without a call.
func registerProbes(t *Target) []probe {
	pressure := func(values int, between string, spills bool) probe {
		var loads, stores strings.Builder
		for i := range values {
			fmt.Fprintf(&loads, "%%v%d = load volatile i64, ptr %%slot\n", i)
			fmt.Fprintf(&stores, "store volatile i64 %%v%d, ptr %%slot\n", i)
		}
		return probe{
			what: fmt.Sprintf("%d live values around %q", values, between), returns: "void",
			ir: "() nounwind { %slot = alloca i64\n" + loads.String() + between + "\n" + stores.String() + "ret void }",
			holds: func(got []string) bool {
				// Saving a preserved register is a spill too, but it comes before the first load.
				first := slices.IndexFunc(got, regexp.MustCompile(`^\t(ldr?|movq)\t`).MatchString)
				return spills == strings.Contains(strings.Join(got[first:], "\n"), "Spill")
			},
		}
	}
	const call = "call void @callee()"
	return []probe{
		pressure(t.Registers, "", false), pressure(t.Registers+1, "", true),
		pressure(t.Preserved, call, false), pressure(t.Preserved+1, call, true),
	}
}

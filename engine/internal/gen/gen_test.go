package gen

import (
	"os/exec"
	"strings"
	"testing"
)

func TestASeedAlwaysGivesTheSameProgram(t *testing.T) {
	seen := map[string]bool{}
	for seed := range uint64(200) {
		text := Program(seed, Varied(seed))
		if text != Program(seed, Varied(seed)) || seen[text] {
			t.Fatalf("seed %d is unstable, or repeats an earlier program", seed)
		}
		seen[text] = true
	}
}

func TestProgramsCoverTheHardShapes(t *testing.T) {
	var all strings.Builder
	for seed := range uint64(500) {
		opts := Varied(seed)
		opts.Rare = seed%2 == 0
		all.WriteString(Program(seed, opts))
	}
	for _, want := range []string{
		"add nuw", "sub nsw", "or disjoint", "zext nneg", "icmp samesign", "udiv", "srem", "switch", "freeze", "fcmp",
		"llvm.assume", "with.overflow", "llvm.smin", "usub.sat", "phi ptr", "phi i8*", "ptrtoint", "mustprogress {",
		"!llvm.loop", "@stop_if", "unreachable", "side", "rest", "load volatile", "phi i1", "invoke", "load <4 x i8>", "@fixed",
	} {
		if !strings.Contains(all.String(), want) {
			t.Errorf("no program has %q", want)
		}
	}
}

func TestLLVMAcceptsPrograms(t *testing.T) {
	for tool, typed := range map[string]bool{"llvm-as-22": false, "llvm-as-14": true} {
		t.Run(tool, func(t *testing.T) {
			if _, err := exec.LookPath(tool); err != nil {
				t.Skip(tool + " is not installed")
			}
			for seed := range uint64(12) {
				opts := Varied(seed)
				opts.Typed, opts.Rare, opts.Memory, opts.Called = typed, true, !typed && seed%3 == 0, seed%2 == 0
				cmd := exec.Command(tool, "-disable-output")
				cmd.Stdin = strings.NewReader(Program(seed, opts))
				if out, err := cmd.CombinedOutput(); err != nil {
					t.Fatalf("seed %d: %v\n%s", seed, err, out)
				}
			}
		})
	}
}

package target

import (
	"strings"
	"testing"
)

func TestBuiltinTargetsAreValidAndNamed(t *testing.T) {
	for _, name := range Names() {
		target, err := Named(name)
		if err != nil {
			t.Fatal(err)
		}
		if err := target.Validate(); err != nil || target.Name != name {
			t.Errorf("Named(%q) is %s: %v", name, target.Name, err)
		}
	}
	if _, err := Named("vax"); err == nil || !strings.Contains(err.Error(), "riscv64") {
		t.Errorf("an unknown name should list the targets, got %v", err)
	}
}

func TestForTriple(t *testing.T) {
	for triple, want := range map[string]string{
		"x86_64-pc-linux-gnu": "x86-64", "arm64-apple-macosx14.0.0": "aarch64", "riscv64-unknown-elf": "riscv64",
		"i686-pc-linux-gnu": "generic", "": "generic",
	} {
		if got, known := ForTriple(triple); got.Name != want || known != (want != "generic") {
			t.Errorf("ForTriple(%q) = %s, %v; want %s", triple, got.Name, known, want)
		}
	}
}

func TestValidateNamesTheFault(t *testing.T) {
	for want, spoil := range map[string]func(*Target){
		"needs a name":        func(t *Target) { t.Name = "" },
		"8 to 64 bits":        func(t *Target) { t.RegisterBits = 0 },
		"at least one":        func(t *Target) { t.Registers = 0 },
		"cannot be preserved": func(t *Target) { t.Preserved = 99 },
		"negative":            func(t *Target) { t.Costs.Shift = -1 },
		"scale of 0":          func(t *Target) { t.Modes[0].Scales = []int64{0} },
		"no constant lies":    func(t *Target) { t.PostIndex = Spans{{Min: 1}} },
	} {
		target := Generic()
		spoil(target)
		if err := target.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}

func TestSomeAccessesTakeOnlyABase(t *testing.T) {
	offset := Address{Base: true, Offset: 16}
	atomic, vector := Access{Size: 8, Plain: true}, Access{Size: 16, Vector: true}
	if AArch64().Folds(offset, atomic) || AArch64().PostIndexes(8, atomic) || RISCV64().Folds(offset, vector) {
		t.Error("an offset was folded into an access that takes none")
	}
	if !X86().Folds(offset, atomic) || !AArch64().Folds(offset, vector) {
		t.Error("an offset was refused by an access that takes one")
	}
}

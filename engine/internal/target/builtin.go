package target

import (
	"fmt"
	"math"
	"strings"
)

// Names lists the built-in targets.
func Names() []string {
	return []string{"x86-64", "x86-64-static", "aarch64", "riscv64", "generic"}
}

// Named returns the built-in target with the given name, or the one for the given architecture or triple.
func Named(name string) (*Target, error) {
	switch name {
	case "x86-64":
		return X86(), nil
	case "x86-64-static":
		return X86Static(), nil
	case "generic":
		return Generic(), nil
	}
	if t, known := ForTriple(name); known {
		return t, nil
	}
	return nil, fmt.Errorf("unknown target %q; the targets are %s", name, strings.Join(Names(), ", "))
}

// ForTriple returns the target for an LLVM triple. For one that it does not know, it returns Generic and false.
func ForTriple(triple string) (t *Target, known bool) {
	arch, _, _ := strings.Cut(triple, "-")
	switch arch {
	case "x86_64", "x86_64h", "amd64":
		return X86(), true
	case "aarch64", "aarch64_be", "arm64", "arm64e":
		return AArch64(), true
	case "riscv64":
		return RISCV64(), true
	}
	return Generic(), false
}

// X86 is baseline x86-64 in position-independent code, where a global's address takes a register.
func X86() *Target {
	imm32 := Spans{{Min: math.MinInt32, Max: math.MaxInt32}}
	return &Target{
		Name:         "x86-64",
		RegisterBits: 64, Registers: 15, Preserved: 6,
		Costs: Costs{
			Add: 1, Shift: 1, Multiply: 2, Divide: 20, ZeroExtend: 0, SignExtend: 1,
			Compare: 1, Select: 1, MinMax: 2, BitCount: 3, Constant: 1,
		},
		AddImmediates:     imm32,
		CompareImmediates: imm32,
		MoveImmediates:    Spans{{Min: math.MinInt64, Max: math.MaxInt64}},
		AddScales:         []int64{2, 4, 8},
		AddScaledOffset:   true,
		TwoAddress:        true,
		MemoryOperands:    true,
		AddSetsFlags:      true,
		FusesCompare:      true,
		RenamesCopies:     true,
		Modes:             []Mode{{Scales: []int64{1, 2, 4, 8}, Offsets: imm32, NoBase: true}},
	}
}

// X86Static is x86-64 at a fixed address, where an access can name a global beside its registers.
func X86Static() *Target {
	t := X86()
	t.Name = "x86-64-static"
	t.Modes[0].Global = true
	return t
}

// AArch64 is ARMv8-A.
func AArch64() *Target {
	imm12 := Spans{{Min: -4095, Max: 4095}, {Min: -4095 << 12, Max: 4095 << 12, Step: 1 << 12}}
	imm9 := Spans{{Min: -256, Max: 255}}
	return &Target{
		Name:         "aarch64",
		RegisterBits: 64, Registers: 31, Preserved: 11,
		Costs: Costs{
			Add: 1, Shift: 1, Multiply: 2, Divide: 12, ZeroExtend: 0, SignExtend: 1,
			Compare: 1, Select: 1, MinMax: 2, BitCount: 2, Constant: 2,
		},
		AddImmediates:     imm12,
		CompareImmediates: imm12,
		MoveImmediates:    Spans{{Min: -1 << 16, Max: 1<<16 - 1}},
		AddScales:         []int64{2, 4, 8, 16, 32, 64, 128, 256, -2, -4, -8, -16, -32, -64, -128, -256},
		MultiplyAdd:       true,
		ExtendsIndex:      true,
		AddSetsFlags:      true,
		Modes: []Mode{
			{Offsets: imm9},
			{Offsets: Spans{{Min: 0, Max: 4095}}, SizeOffset: true},
			{Scales: []int64{1}, SizeScale: true},
		},
		PostIndex: imm9,
		PreIndex:  imm9,
	}
}

// RISCV64 is RV64GC, without the address-generation and bit-manipulation extensions.
func RISCV64() *Target {
	imm12 := Spans{{Min: -2048, Max: 2047}}
	return &Target{
		Name:         "riscv64",
		RegisterBits: 64, Registers: 28, Preserved: 12,
		Costs: Costs{
			Add: 1, Shift: 1, Multiply: 2, Divide: 20, ZeroExtend: 2, SignExtend: 0,
			Compare: 0, Select: 2, MinMax: 2, BitCount: 12, Constant: 2,
		},
		AddImmediates:     imm12,
		CompareImmediates: Spans{{}},
		MoveImmediates:    Spans{imm12[0], {Min: math.MinInt32, Max: math.MaxInt32, Step: 1 << 12}},
		Modes:             []Mode{{Offsets: imm12}},
		PlainVectors:      true,
	}
}

// Generic assumes only what nearly every processor has: few registers, small constants and a base plus an offset.
func Generic() *Target {
	small := Spans{{Min: -128, Max: 127}}
	return &Target{
		Name:         "generic",
		RegisterBits: 64, Registers: 12, Preserved: 4,
		Costs: Costs{
			Add: 1, Shift: 1, Multiply: 3, Divide: 20, ZeroExtend: 1, SignExtend: 1,
			Compare: 1, Select: 2, MinMax: 3, BitCount: 12, Constant: 2,
		},
		AddImmediates:     small,
		CompareImmediates: small,
		MoveImmediates:    small,
		Modes:             []Mode{{Offsets: small}},
		PlainVectors:      true,
	}
}

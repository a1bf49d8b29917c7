package ir_test

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
)

const x86 = "e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128"

var sizes = []struct {
	layout, typ         string
	store, alloc, align uint64
}{
	{"", "i1", 1, 1, 1},
	{"", "i24", 3, 4, 4},
	{"", "i64", 8, 8, 4},
	{"", "i65", 9, 12, 4},
	{"", "{ i8, i64 }", 12, 12, 4},
	{"", "{}", 0, 0, 1},
	{"", "<3 x i32>", 12, 16, 16},
	{"", "<9 x i1>", 2, 2, 2},
	{"", "x86_fp80", 10, 16, 16},
	{"f80:32", "[2 x x86_fp80]", 24, 24, 4},
	{"a:64", "{ i8 }", 1, 8, 8},
	{"a:64", "{ i8, { i8 } }", 16, 16, 8},
	{"a:64", "<{ i8 }>", 1, 1, 1},
	{"p:16:8-v128:32", "{ i8, ptr, <4 x i32> }", 20, 20, 4},
	{"p:32:32", "ptr addrspace(5)", 4, 4, 4},
	{x86, "{ i8, i200 }", 48, 48, 16},
	{x86, "<{ i8, [2 x i24], i64 }>", 17, 17, 1},
	{x86, "<2 x ptr addrspace(270)>", 8, 8, 8},
}

func TestSizes(t *testing.T) {
	for _, test := range sizes {
		m := irtest.Parse(t, fmt.Sprintf("target datalayout = %q\n@g = external global %s", test.layout, test.typ))
		l, typ := m.Layout, m.Globals[0].ValueType
		got := [...]uint64{l.StoreSize(typ).Bytes, l.AllocSize(typ).Bytes, l.Align(typ)}
		if want := [...]uint64{test.store, test.alloc, test.align}; got != want {
			t.Errorf("%s under %q: got %v, want %v", test.typ, test.layout, got, want)
		}
	}
}

func TestLLVMAgreesOnSizes(t *testing.T) {
	for _, test := range sizes {
		opt := exec.Command("opt-22", "-S", "-passes=instcombine")
		opt.Stdin = strings.NewReader(fmt.Sprintf(`target datalayout = %q
define [2 x i64] @f() {
  %%a = insertvalue [2 x i64] poison, i64 ptrtoint (ptr getelementptr (%s, ptr null, i32 1) to i64), 0
  %%b = insertvalue [2 x i64] %%a, i64 ptrtoint (ptr getelementptr ({ i8, %[2]s }, ptr null, i32 0, i32 1) to i64), 1
  ret [2 x i64] %%b
}`, test.layout, test.typ))
		out, err := opt.CombinedOutput()
		if errors.Is(err, exec.ErrNotFound) {
			t.Skip("opt-22 is not installed")
		}
		if !strings.Contains(string(out), fmt.Sprintf("[i64 %d, i64 %d]", test.alloc, test.align)) {
			t.Errorf("%s under %q: %v\n%s", test.typ, test.layout, err, out)
		}
	}
}

func TestATripleImpliesALayout(t *testing.T) {
	const global = "@g = external global { i8, i64, i8, ptr, double, i8, <4 x i32>, i8, i128 }\n"
	for triple, want := range map[string]uint64{
		"x86_64-linux-gnu": 96, "i686-linux-gnu": 80, "i686-w64-windows-gnu": 96, "aarch64": 96, "riscv32": 96,
		"thumbv7m-none-eabi": 80, "armv7-apple-ios": 68, "unheard-of": 96,
	} {
		text := fmt.Sprintf("target triple = %q\n%s", triple, global)
		texts := []string{text}
		opt := exec.Command("opt-22", "-S") // where it is installed, it writes the layout out
		opt.Stdin = strings.NewReader(text)
		if out, err := opt.Output(); err == nil {
			texts = append(texts, string(out))
		}
		for _, text := range texts {
			if m := irtest.Parse(t, text); m.Layout.AllocSize(m.Globals[0].ValueType).Bytes != want {
				t.Errorf("got %v, want %d for\n%s", m.Layout.AllocSize(m.Globals[0].ValueType), want, text)
			}
		}
	}
}

func TestPointersAndRegisters(t *testing.T) {
	m := ir.NewModule("", "")
	if err := m.SetLayout("E-p1:128:128:128:48-pu2:32:32-ni:1:3-n32:64-A5"); err != nil {
		t.Fatal(err)
	}
	l, typed := m.Layout, m.Types.TypedPointer(ir.I8, 1)
	got := fmt.Sprint(l.BigEndian, l.PointerBits(typed), l.IndexBits(typed), l.IndexBits(ir.Ptr), l.IsNativeInt(32), l.IsNativeInt(8),
		l.IsNonIntegral(typed), l.IsNonIntegral(ir.Pointer(2)), l.IsNonIntegral(ir.Ptr), l.IsNonIntegral(ir.I8), l.AllocaSpace)
	if want := "true 128 48 64 true false true true false false 5"; got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
	for _, bad := range strings.Fields("e- ex q p:0:8 p:64 p:32:32:32:64 i8 i8:0 i8:12 i0:8 n n0 ni:0 A S7 p99999999:8:8") {
		if m.SetLayout(bad) == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func FuzzLayout(f *testing.F) {
	for _, test := range sizes {
		f.Add(test.layout)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m := ir.NewModule("", "")
		if m.SetLayout(text) != nil {
			return
		}
		fields := []ir.Type{ir.I1, ir.Ptr, ir.Int(77), ir.FP80, ir.Pointer(1), m.Types.Vector(3, ir.I16, false)}
		whole, end := m.Types.Struct(fields, false), uint64(0)
		for i, field := range fields {
			offset := m.Layout.FieldOffset(whole, i).Bytes
			if offset < end || offset%m.Layout.Align(field) != 0 {
				t.Fatalf("field %d is at %d", i, offset)
			}
			end = offset + m.Layout.StoreSize(field).Bytes
		}
		if size := m.Layout.AllocSize(whole).Bytes; size < end {
			t.Fatalf("the fields end at %d, the struct at %d", end, size)
		}
	})
}

func TestDecomposeGEP(t *testing.T) {
	for operands, want := range map[string]string{
		"{ i8, [4 x i16] }, ptr %p, i8 -1, i32 1, i64 %n": "-8 + 2*%n",
		"[3 x i32], ptr %p, i64 %n, i64 2":                "8 + 12*%n",
		"{}, ptr %p, i64 %n":                              "0",
		"i16, ptr %p, i64 3221225472":                     "-2147483648",
		"<vscale x 4 x i32>, ptr %p, i64 2, i64 1":        "4 + 16*vscale*2",
		"<vscale x 4 x i32>, ptr %p, i64 0":               "0",
	} {
		f := irtest.Func(t, `target datalayout = "p:64:64:64:32" define void @f(ptr %p, i64 %n) { getelementptr `+operands+" ret void }")
		constant, terms := f.DecomposeGEP(f.First(f.Entry()), nil)
		got := constant.String()
		for _, term := range terms {
			got += fmt.Sprintf(" + %d*%s%s", term.Scale, map[bool]string{true: "vscale*"}[term.Scalable], irtext.Operand(f, term.Index))
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", operands, got, want)
		}
	}
}

func TestLoadInt(t *testing.T) {
	const record = `constant { i8, i16, [2 x i8], [2 x i32], ptr } { i8 -1, i16 258, [2 x i8] c"ab", [2 x i32] zeroinitializer, ptr null }`
	for _, test := range []struct {
		layout, global string
		offset         uint64
		bits           int
		want           string
	}{
		{"e", record, 0, 8, "-1"},
		{"e", record, 0, 16, "unknown"}, // padding
		{"e", record, 2, 8, "2"},
		{"E", record, 2, 8, "1"},
		{"e", record, 3, 16, "24833"},
		{"E", record, 3, 16, "609"},
		{"e", record, 12, 32, "0"},
		{"e", record, 16, 64, "unknown"},
		{"e", "constant [1 x i128] [i128 18446744073709551616]", 0, 128, "18446744073709551616"},
		{"e", "constant i16 1", 1, 16, "unknown"},
		{"e", "constant i16 undef", 0, 16, "unknown"},
		{"e", "linkonce_odr constant i8 1", 0, 8, "1"},
		{"e", "weak constant i8 1", 0, 8, "unknown"},
		{"e", "externally_initialized constant i8 1", 0, 8, "unknown"},
		{"e", "global i8 1", 0, 8, "unknown"},
	} {
		m := irtest.Parse(t, fmt.Sprintf("target datalayout = %q\n@g = %s", test.layout, test.global))
		got := "unknown"
		if n, ok := m.LoadInt(m.Globals[0], test.offset, ir.Int(test.bits)); ok {
			got = n.String()
		}
		if got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

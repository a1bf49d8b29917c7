package irtext_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"scevscript/engine/internal/irtext"
)

func load(text string) error {
	m, err := irtext.Parse("test.ll", text)
	if err != nil {
		return err
	}
	return m.Load()
}

func inBody(body string) string { return "define void @f(i8 %p) {\n" + body + "\n}\n" }

// In each input, ^ marks where the fault is to be reported.
func TestFaultsAreLocated(t *testing.T) {
	for _, test := range []struct{ input, cause string }{
		{"^#include <stdio.h>", "expected LLVM IR"},
		{"@g = global i8 0\n^banana", "expected a function, global"},
		{"@g = global i8 0\n^@g = global i8 0", "@g is defined twice"},
		{"@g = global ptr ^@h", "@h is not defined"},
		{"@g = global i8* ^@g", "@g has type i8**, but is used as i8*"},
		{"@g = global [2 x i8] ^[i8 1]", "needs 2 elements, not 1"},
		{"@g = global { i8 } { ^i16 1 }", "this element has type i16"},
		{`@g = global [2 x i8] ^c"abc"`, "has type [3 x i8]"},
		{`@g = global [2 x i8] c^"ab`, "never closed"},
		{"@g = global float ^0.1", "not exactly a float"},
		{"@g = global double ^1", "expected a floating-point number"},
		{"@g = global i8 ^null", "expected a value of type i8"},
		{"@g = global i8 ^zext (i16 1 to i8)", "do not suit this zext"},
		{"@g = global i8 0, align ^3", "power of two"},
		{"@g = global ^%t undef", "the type %t is not defined"},
		{"@g = global ^<0 x i8> undef", "a vector holds"},
		{"@g = global ptr blockaddress(@f, ^%b)\n" + inBody("ret void"), "@f has no block %b"},
		{"^%a = type { [2 x %b] }\n%b = type { %a }", "contains itself"},
		{"%a = type {}\n^%a = type {}", "defined twice"},
		{`target datalayout = ^"e-i64:24"`, "power of two"},
		{"!0 = !{^!1}", "!1 is not defined"},
		{"!0 = !{}\n^!0 = !{}", "!0 is defined twice"},
		{"!0 = !DIFile(filename: \"a\" ^x)", "expected ',' or ')'"},
		{"!0 = !DIFile(^\"a\")", "the name of a field"},
		{"@g =^\u00a0global i8 0", "the character U+00A0"},
		{"$c = comdat ^all", "selection kind"},
		{"declare void @f(^void)", "no value can have type void"},
		{"declare void @f(i8^", "the file ends here"},
		{"define void @f() ^{ ret void", "never closed"},
		{"define void @f() { ^}", "at least one block"},
		{inBody("%a = add i8 ^%b, 1\nret void"), "the value %b is not defined"},
		{inBody("br label ^%b"), "the block %b is not defined"},
		{inBody("br label ^%p"), "%p is a value, not a block"},
		{inBody("b: %a = add i8 ^%b, 1"), "cannot be used as a value"},
		{inBody("^%p = add i8 1, 1"), "%p is defined twice"},
		{inBody("%5 = add i8 1, 1\n^%4 = add i8 1, 1"), "out of order"},
		{inBody("%a = add i16 ^%p, 1"), "%p has type i8, but is used as i16"},
		{inBody("%a = add i8 %b, 1\n^%b = add i16 1, 1"), "but was used as i8"},
		{inBody("%a = add i8 1, 1\n^next: ret void"), "no terminator"},
		{inBody("%a = ^plus i8 1, 1"), "expected an instruction, found 'plus'"},
		{inBody("%a = add ^exact i8 1, 1"), "expected a type"},
		{inBody("%a = icmp ^oeq i8 1, 1"), "a predicate of icmp"},
		{inBody("^%a = store i8 1, ptr null"), "no result to name"},
		{inBody("^%a = getelementptr {}, ptr null, i8 0, i32 0"), "do not fit {}"},
		{inBody("^%a = getelementptr { i8 }, ptr null, i8 0, i8 %p"), "do not fit"},
		{inBody("^%a = getelementptr i8, i8 1"), "needs a pointer"},
		{"%o = type opaque\n" + inBody("^%a = getelementptr %o, ptr null, i8 1"), "has no size"},
		{inBody("%a = extractvalue { i8 } undef, ^1"), "has no member 1"},
		{inBody("^%a = extractelement i8 1, i8 0"), "do not suit"},
		{inBody("call ^void (i8) @f()"), "do not fit void (i8)"},
		{inBody("call void ^@g()"), "@g is not defined"},
		{inBody("switch i8 0, label %0 [ ^i8 %p, label %0 ]"), "an integer constant"},
		{inBody("%a = load atomic i8, ptr null^, align 1"), "an atomic ordering"},
		{inBody("ret void, !dbg ^!3"), "!3 is not defined"},
	} {
		before, after, _ := strings.Cut(test.input, "^")
		line, column := 1+strings.Count(before, "\n"), len(before)-strings.LastIndex(before, "\n")
		err := load(before + after)
		var fault *irtext.Error
		if !errors.As(err, &fault) || fault.Line != line || fault.Column != column || !strings.Contains(fault.Cause, test.cause) {
			t.Errorf("%s\n got %v\nwant %d:%d: %s", test.input, err, line, column, test.cause)
		}
	}
}

func TestMessageShowsTheLine(t *testing.T) {
	err := load("define i8 @f() {\r\n\tret i8 %x ; \x1b[2J\r\n}")
	wantText(t, err.Error(), "test.ll:2:9: the value %x is not defined\n ret i8 %x ; ?[2J\n        ^")
}

func TestLimits(t *testing.T) {
	const deep = 100 * irtext.MaxNesting
	nest := func(open, core, shut string) string {
		return strings.Repeat(open, deep) + core + strings.Repeat(shut, deep)
	}
	chain := func(format string, n int) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, format+"\n", i+1, i)
		}
		return "%t0 = type {}\n" + text.String()
	}
	for name, text := range map[string]string{
		"arrays":         "@g = external global " + nest("[1 x ", "i8", "]"),
		"structs":        "@g = external global " + nest("{", "", "}"),
		"stars":          "@g = external global " + nest("", "i8", "*"),
		"function types": "@g = external global " + nest("i8 (", "", ")*"),
		"named structs":  chain("%%t%d = type { %%t%d }", 2*irtext.MaxNesting),
		"doubling alias": chain("%%t%d = type void (%%t%d, %%t%[2]d)*", 100),
		"constants":      "@g = global i8 " + nest("xor (i8 ", "1", ", i8 1)"),
		"tuples":         "!0 = " + nest("!{", "", "}"),
		"nodes":          "!0 = " + nest("!DILocation(scope: ", "null", ")"),
		"width":          "@g = external global i65537",
		"integer":        "@g = global i8 " + strings.Repeat("7", irtext.MaxLiteralDigits+1),
		"float":          "@g = global double 1." + strings.Repeat("7", irtext.MaxLiteralDigits),
	} {
		if err := load(text); err == nil || !strings.Contains(err.Error(), "the limit") || len(err.Error()) > 600 {
			t.Errorf("%s: got %.700v", name, err)
		}
	}
	if err := load("define void @f() {\n4000000000: br label %4000000000, !a !4000000000 }\n!4000000000 = !{}"); err != nil {
		t.Errorf("large numbers are no reason to refuse: %v", err)
	}
}

func TestOtherFilesSayWhatTheyAre(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "input")
	for contents, cause := range map[string]string{
		"": "empty", "\n": "empty", "BC\xc0\xde5": "bitcode", "\xff\xfed\x00": "UTF-16", "\x7fELF": "ELF", "a\x00b": "binary",
	} {
		if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := irtext.ReadFile(path); err == nil || !strings.HasPrefix(err.Error(), path) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %s", contents, err, cause)
		}
	}
	if err := os.Truncate(path, irtext.MaxFileBytes+1); err != nil {
		t.Fatal(err)
	}
	if _, err := irtext.ReadFile(path); err == nil || !strings.Contains(err.Error(), "the limit") {
		t.Errorf("a huge file gave %v", err)
	}
	if _, err := irtext.ReadFile(dir); err == nil || !strings.Contains(err.Error(), "is a directory") {
		t.Errorf("a directory gave %v", err)
	}
	if _, err := irtext.ReadFile(filepath.Join(dir, "absent")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
}

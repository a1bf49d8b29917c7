// Package irtest reads IR for tests.
package irtest

import (
	"testing"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
)

// Parse returns the module with every body loaded, or fails the test.
func Parse(t testing.TB, text string) *ir.Module {
	t.Helper()
	m, err := irtext.Parse("test.ll", text)
	if err == nil {
		err = m.Load()
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// Func returns the first function that text defines, or fails the test.
func Func(t testing.TB, text string) *ir.Func {
	t.Helper()
	m := Parse(t, text)
	if len(m.Funcs) == 0 {
		t.Fatal("the text defines no function")
	}
	return m.Funcs[0]
}

package source

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"scevscript/engine/internal/ir"
)

// Demangled returns the C++ or Rust name that a symbol stands for, or else the symbol.
func Demangled(symbol string, options ...demangle.Option) string {
	const log2MaxLength = 12 // back-references let a short symbol stand for an enormous name
	return demangle.Filter(symbol, append(options, demangle.MaxLength(log2MaxLength))...)
}

// Callback reports whether a function is declared to take a pointer to a function as its argument i, and how many
// parameters that one has. C++ may pass a class in several arguments or in none, so there it is only a hint.
func Callback(m *ir.Module, g *ir.Global, i int) (params int, ok bool) {
	signature := func(function ir.Node) []ir.Metadata {
		return slices.Collect(m.Node(function.Field("types")).Operands())
	}
	types := signature(m.Node(m.Node(g.Subprogram).Field("type"))) // the result comes first
	if i+1 >= len(types) {
		return 0, false
	}
	t := m.Node(types[i+1])
	for depth := 0; t.Kind == "DIDerivedType" && depth < maxNesting; depth++ {
		t = m.Node(t.Field("baseType"))
	}
	return max(len(signature(t))-1, 0), t.Kind == "DISubroutineType"
}

// ShortName returns the name that a symbol stands for, without parameters, template arguments and a library's
// inline namespaces.
func ShortName(symbol string) string {
	name := Demangled(symbol, demangle.NoParams, demangle.NoTemplateParams, demangle.NoEnclosingParams, demangle.NoClones)
	if name == symbol {
		return name
	}
	name = regexp.MustCompile(`\[abi:\w+\]|\b__(cxx11|1)::|\(anonymous namespace\)::`).ReplaceAllString(name, "")
	return strings.TrimSpace(name)
}

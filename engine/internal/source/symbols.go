package source

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/ianlancetaylor/demangle"

	"scevscript/engine/internal/ir"
)

// Demangled returns the C++ or Rust name that a symbol stands for, or else the symbol.
func Demangled(symbol string, options ...demangle.Option) string {
	const log2MaxLength = 12 // back-references let a short symbol stand for an enormous name
	name := demangle.Filter(symbol, append(options, demangle.MaxLength(log2MaxLength))...)
	if name != symbol && strings.Contains(name, "$u") && strings.HasPrefix(symbol, "_ZN") {
		return unescapeRust(name)
	}
	return name
}

// unescapeRust finishes a name of Rust's older mangling, which the demangler leaves as it is from the first letter beyond ASCII.
func unescapeRust(name string) string {
	signs := map[string]string{"SP": "@", "BP": "*", "RF": "&", "LT": "<", "GT": ">", "LP": "(", "RP": ")", "C": ","}
	name = strings.ReplaceAll(name, "..", "::")
	return regexp.MustCompile(`\$\w+\$`).ReplaceAllStringFunc(name, func(escape string) string {
		code := strings.Trim(escape, "$")
		if n, err := strconv.ParseInt(code[1:], 16, 32); err == nil && code[0] == 'u' && unicode.IsGraphic(rune(n)) {
			return string(rune(n))
		}
		return cmp.Or(signs[code], escape)
	})
}

// TakesCallback reports whether a function is declared to take a pointer to a function as its argument i.
// C++ may pass a class in several arguments or in none, so there it is only a hint.
func TakesCallback(m *ir.Module, g *ir.Global, i int) bool {
	signature := m.Node(m.Node(g.Subprogram).Field("type"))
	types := slices.Collect(m.Node(signature.Field("types")).Operands()) // the result comes first
	if i+1 >= len(types) {
		return false
	}
	t := m.Node(types[i+1])
	for depth := 0; t.Kind == "DIDerivedType" && depth < maxNesting; depth++ {
		t = m.Node(t.Field("baseType"))
	}
	return t.Kind == "DISubroutineType"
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

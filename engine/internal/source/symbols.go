package source

import (
	"regexp"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// Demangled returns the C++ or Rust name that a symbol stands for, or else the symbol.
func Demangled(symbol string, options ...demangle.Option) string {
	const log2MaxLength = 12 // back-references let a short symbol stand for an enormous name
	return demangle.Filter(symbol, append(options, demangle.MaxLength(log2MaxLength))...)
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

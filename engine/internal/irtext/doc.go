// Package irtext reads and prints the textual IR of LLVM 14 to 22, with typed or opaque pointers.
//
// Parse makes one pass over the top level. It reads types, globals and function headers, checks
// initialisers and metadata but keeps only where they are, and steps over each body by matching its
// braces. A body is parsed when its function is first loaded; different ones may be parsed in parallel.
// The parser descends recursively, to a limited depth, straight over the bytes: there are no tokens.
//
// The reader rejects what is needed to build a function at all: bad syntax, undefined and duplicate
// names, a use whose type is not its definition's, and indices that do not fit their type. The rest
// is left to the verifier.
//
// Printing copies the input, and replaces the bodies that were edited by their parsed form.
package irtext

// The reader's limits, far above what compilers emit. ir.MaxIntBits bounds the width of integers.
const (
	MaxFileBytes     = 1 << 30
	MaxNesting       = 1000   // of types, of constants and of inline metadata
	MaxLiteralDigits = 20_000 // enough for any integer of ir.MaxIntBits
	MaxAliasBytes    = 4096   // of a type that is not a struct and is given a name, when spelled out
)

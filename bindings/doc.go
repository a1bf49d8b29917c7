// Package bindings runs Starlark scripts against the engine.
//
// A [Host] owns everything a script can reach: its arguments, its output, the loader, and its
// permissions. The zero [Options] give a script no files and no tools.
//
// Every builtin, type and attribute is declared once, with its signature and doc string, in the
// file named for its noun; library.go lists those files. Argument checking, help, spelling
// suggestions, completion and docs/reference.md all derive from the declarations. Builtins take
// and return plain Go values, which convert.go carries across, and hold no compiler logic.
package bindings

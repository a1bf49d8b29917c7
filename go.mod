module scevscript

go 1.25.0

require (
	github.com/agnivade/levenshtein v1.2.1
	github.com/google/shlex v0.0.0-20191202100458-e7afc7fbc510
	github.com/ianlancetaylor/demangle v0.0.0-20260724033716-83e58baca724
	github.com/mattn/go-runewidth v0.0.3
	github.com/peterh/liner v1.2.2
	github.com/rogpeppe/go-internal v1.14.1
	go.starlark.net v0.0.0-20261021141710-4f4267fb140d
	golang.org/x/term v0.45.0
)

require (
	golang.org/x/sys v0.47.0 // indirect
	golang.org/x/tools v0.26.0 // indirect
)

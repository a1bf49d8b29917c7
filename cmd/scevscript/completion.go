package main

import (
	"context"
	"flag"
	"slices"
	"strings"

	"scevscript/bindings"
	"scevscript/scripts"
)

// Each shell passes the words so far to --complete, and adds file names itself.
const (
	bashCompletion = `_scevscript() {
  local word=${COMP_WORDS[COMP_CWORD]}
  mapfile -t COMPREPLY < <(scevscript --complete -- "${COMP_WORDS[@]:1:COMP_CWORD}"; compgen -f -- "$word")
}
complete -o filenames -F _scevscript scevscript
`
	zshCompletion = `#compdef scevscript
_scevscript() {
  compadd -- ${(f)"$(scevscript --complete -- "${(@)words[2,CURRENT]}")"}
  _files
}
if [[ $funcstack[1] == _scevscript ]]; then
  _scevscript "$@" # loaded from fpath, by the Tab that is now waiting
else
  compdef _scevscript scevscript
fi
`
	fishCompletion = `complete -c scevscript -a '(scevscript --complete -- (commandline -opc)[2..] (commandline -ct | string collect -a))'
`
)

func showCompletionScript(shell string) error {
	switch shell {
	case "bash":
		return show(bashCompletion)
	case "zsh":
		return show(zshCompletion)
	case "fish":
		return show(fishCompletion)
	}
	return usageError("--completion takes bash, zsh or fish, not " + shell)
}

// completions lists, one to a line, what the last of words could become.
func completions(words []string) string {
	if len(words) == 0 {
		return ""
	}
	before, partial := words[:len(words)-1], words[len(words)-1]
	var b strings.Builder
	for _, candidate := range candidates(before, strings.HasPrefix(partial, "-")) {
		if strings.HasPrefix(candidate, partial) {
			b.WriteString(candidate + "\n")
		}
	}
	return b.String()
}

func candidates(before []string, wantFlag bool) []string {
	if i := slices.IndexFunc(before, func(word string) bool { return strings.HasSuffix(word, ".star") }); i >= 0 {
		if wantFlag {
			return scriptFlags(before[i])
		}
		return nil
	}
	switch {
	case wantFlag:
		return ownFlags()
	case slices.Contains(before, "--show"):
		return scripts.All()
	case slices.Contains(before, "--completion"):
		return []string{"bash", "fish", "zsh"}
	case slices.Contains(before, "-e"), slices.Contains(before, "-i"):
		return nil
	}
	return scripts.Names(".")
}

func ownFlags() []string {
	names := []string{"--help"}
	new(command).flagSet().VisitAll(func(f *flag.Flag) {
		if len(f.Name) > 1 && f.Name != "complete" {
			names = append(names, "--"+f.Name)
		}
	})
	return names
}

// scriptFlags reads a bundled script's flags from its help. The host has no file access, so
// pressing Tab never runs a user's script.
func scriptFlags(script string) []string {
	var help strings.Builder
	host, err := bindings.New(bindings.Options{Args: []string{"--help"}, Stdout: &help})
	if err != nil || host.Run(context.Background(), script) != nil {
		return nil
	}
	var names []string
	for line := range strings.Lines(help.String()) {
		if words := strings.Fields(line); strings.HasPrefix(line, "  -") {
			if i := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "--") }); i == 0 || i == 1 {
				names = append(names, words[i])
			}
		}
	}
	return names
}

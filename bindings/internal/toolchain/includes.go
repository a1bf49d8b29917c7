package toolchain

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// clang lists either the user's headers or all of them in a rule for make, but not both. So the rule
// gives the first, and its graph of inclusions the second.
var (
	ruleWord   = regexp.MustCompile(`(?:\\[ #]|[^\s])+`)
	graphLabel = regexp.MustCompile(`label="((?:\\.|[^"\\])*)"`)
	escaped    = regexp.MustCompile(`\\(.)`)
)

// prerequisites returns the files of one rule for make.
func prerequisites(rule string) []string {
	_, rule, _ = strings.Cut(strings.ReplaceAll(rule, "\\\n", " "), ":")
	unescape := strings.NewReplacer(`\ `, " ", `\#`, "#", "$$", "$")
	files := ruleWord.FindAllString(rule, -1)
	for i := range files {
		files[i] = unescape.Replace(files[i])
	}
	return files
}

// includedFiles returns the files of a graph that clang wrote in dir, and whether all were found. The
// graph leaves the system's root off a path, so a name may stand for either of two.
func includedFiles(graph, dir, sysroot string) (files []string, complete bool) {
	if sysroot == "" {
		sysroot = "/"
	}
	complete = true
	for _, match := range graphLabel.FindAllStringSubmatch(graph, -1) {
		name, before := escaped.ReplaceAllString(match[1], "$1"), len(files)
		for _, path := range resolveAll(dir, []string{name, sysroot + name}) {
			if _, err := os.Stat(path); err == nil {
				files = append(files, path)
			}
		}
		complete = complete && (len(files) > before || name == "<stdin>")
	}
	return files, complete
}

// resolveAll does not clean the paths: ".." after a symbolic link does not cancel it.
func resolveAll(dir string, paths []string) []string {
	resolved := make([]string, len(paths))
	for i, path := range paths {
		if resolved[i] = path; !filepath.IsAbs(path) {
			resolved[i] = dir + string(filepath.Separator) + path
		}
	}
	return resolved
}

func cleanAll(paths []string) []string {
	cleaned := make([]string, len(paths))
	for i, path := range paths {
		cleaned[i] = filepath.Clean(path)
	}
	return cleaned
}

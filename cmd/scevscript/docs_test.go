package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestDocs runs the fenced examples of every page. A page's examples run in order, in one
// directory that starts with a copy of testdata. The words after the opening fence say how:
//
//	console     Each "$ " line is a shell command, and the lines after it are its output, with
//	            "[exit N]" last if it fails. "..." stands for any text, or alone for any lines.
//	sh          Shell commands that must succeed.
//	python      A Starlark script that must succeed. A "text output" block next holds what it prints.
//	go          Must be an excerpt of a Go file in the repository, such as a runnable example.
//	title=NAME  The block is a file for later examples, in any language, and is not run itself.
//	needs=A,B   Skipped unless those tools are installed.
//	norun       Not run: for commands that install things or take minutes.
//
// With -update, output that does not match is replaced in the page.
func TestDocs(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("sh is not installed")
	}
	pages, err := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	must(t, err)
	readme, err := filepath.Glob(filepath.Join(repository, "README.md"))
	must(t, err)
	for _, path := range append(readme, pages...) {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".md"), func(t *testing.T) {
			t.Parallel()
			checkPage(t, path)
		})
	}
}

// A block is one fenced example.
type block struct {
	before   string // the page's text since the last block's body, fences included
	line     int
	language string
	options  map[string]string
	body     string
}

func (b *block) has(option string) bool {
	_, ok := b.options[option]
	return ok
}

// parsePage returns a page's blocks and the text after the last.
func parsePage(text string) (blocks []*block, tail string) {
	end := 0
	for _, at := range regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$").FindAllStringSubmatchIndex(text, -1) {
		b := &block{before: text[end:at[4]], line: 1 + strings.Count(text[:at[0]], "\n"), options: map[string]string{}, body: text[at[4]:at[5]]}
		language, options, _ := strings.Cut(text[at[2]:at[3]], " ")
		b.language = language
		for _, word := range strings.Fields(options) {
			key, value, _ := strings.Cut(word, "=")
			b.options[key] = strings.Trim(value, `"`)
		}
		blocks, end = append(blocks, b), at[5]
	}
	return blocks, text[end:]
}

func checkPage(t *testing.T, path string) {
	text, err := os.ReadFile(path)
	must(t, err)
	dir := t.TempDir()
	must(t, os.CopyFS(filepath.Join(dir, "testdata"), os.DirFS(filepath.Join(repository, "testdata"))))
	blocks, tail := parsePage(string(text))
	for i, b := range blocks {
		output := &block{body: "...\n"}
		if i+1 < len(blocks) && blocks[i+1].has("output") {
			output = blocks[i+1]
		}
		t.Run(fmt.Sprint("line", b.line), func(t *testing.T) { checkBlock(t, dir, b, output) })
	}
	var page strings.Builder
	for _, b := range blocks {
		page.WriteString(b.before + b.body)
	}
	if updated := page.String() + tail; updated != string(text) {
		must(t, os.WriteFile(path, []byte(updated), 0o644))
	}
}

func checkBlock(t *testing.T, dir string, b, output *block) {
	for tool := range strings.FieldsFuncSeq(b.options["needs"], func(r rune) bool { return r == ',' }) {
		if _, err := exec.LookPath(tool); err == nil {
			continue
		}
		if ok, _ := installed(t, tool); !ok { // under a versioned name
			t.Skipf("%s is not installed", tool)
		}
	}
	switch {
	case b.has("norun"):
	case b.has("title"):
		path := filepath.Join(dir, b.options["title"])
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(b.body), 0o644))
	case b.language == "console":
		b.body = checkTranscript(t, dir, b.body)
	case b.language == "sh":
		succeed(t, dir, "set -e\n"+b.body)
	case b.language == "python":
		must(t, os.WriteFile(filepath.Join(dir, "example.star"), []byte(b.body), 0o644))
		output.body = expect(t, "the script", output.body, succeed(t, dir, "scevscript example.star"))
	case b.language == "go":
		checkExcerpt(t, b.body)
	}
}

// checkTranscript runs each command of a console block, and returns the block as it should be.
func checkTranscript(t *testing.T, dir, transcript string) string {
	steps := strings.Split("\n"+strings.TrimSuffix(transcript, "\n"), "\n$ ")
	if steps[0] != "" {
		t.Fatal(`a console block must start with "$ "`)
	}
	var updated strings.Builder
	for _, step := range steps[1:] {
		step += "\n"
		end := regexp.MustCompile(`(?s)^(.*?[^\\])?\n`).FindStringIndex(step)[1]
		command, want := step[:end], step[end:]
		got, status := shell(t, dir, command)
		if status != 0 {
			got += fmt.Sprintf("[exit %d]\n", status)
			if !*update && !strings.Contains(want, "[exit ") {
				t.Fatalf("%s failed:\n%s", command, got)
			}
		}
		updated.WriteString("$ " + command + expect(t, command, want, got))
	}
	return updated.String()
}

// expect compares output with the page's, and returns what the page should say.
func expect(t *testing.T, what, want, got string) string {
	tidy := func(text string) string {
		return regexp.MustCompile(`(?m)[ \t]+$`).ReplaceAllString(strings.TrimRight(text, "\n")+"\n", "")
	}
	var pattern strings.Builder
	for line := range strings.Lines(tidy(want)) {
		if strings.TrimSpace(line) == "..." {
			pattern.WriteString(`(.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, ".*"))
		}
	}
	switch {
	case regexp.MustCompile("^" + pattern.String() + "$").MatchString(tidy(got)):
	case *update:
		return strings.TrimPrefix(tidy(got), "\n")
	default:
		t.Errorf("%s printed:\n%s\nbut the page says:\n%s", strings.TrimSpace(what), got, want)
	}
	return want
}

func shell(t *testing.T, dir, command string) (output string, status int) {
	process := exec.CommandContext(t.Context(), "sh", "-c", strings.ReplaceAll(command, "go run ./cmd/scevscript", "scevscript"))
	process.Dir = dir
	process.Env = append(process.Environ(), "SCEVSCRIPT_CACHE=off")
	text, err := process.CombinedOutput()
	if exit := (*exec.ExitError)(nil); err != nil && !errors.As(err, &exit) {
		t.Fatal(err)
	}
	if len(text) > 0 && text[len(text)-1] != '\n' {
		text = append(text, '\n')
	}
	return string(text), process.ProcessState.ExitCode()
}

func succeed(t *testing.T, dir, command string) string {
	output, status := shell(t, dir, command)
	if status != 0 {
		t.Fatalf("exit status %d:\n%s", status, output)
	}
	return output
}

// checkExcerpt looks for code in the repository's Go files, ignoring spacing. A line "// ..."
// stands for code left out.
func checkExcerpt(t *testing.T, code string) {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	pieces := strings.Split(code, "// ...")
	found := false
	must(t, filepath.WalkDir(repository, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || found || filepath.Ext(path) != ".go" {
			return err
		}
		text, err := os.ReadFile(path)
		source := squeeze(string(text))
		found = !slices.ContainsFunc(pieces, func(piece string) bool { return !strings.Contains(source, squeeze(piece)) })
		return err
	}))
	if !found {
		t.Errorf("no Go file contains this example:\n%s", code)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

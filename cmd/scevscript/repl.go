package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/peterh/liner"
	"go.starlark.net/syntax"

	"scevscript/bindings"
)

// A lineReader shows a prompt and returns the next line, without its newline.
type lineReader func(prompt string) (string, error)

// repl reads and runs statements until the input ends or one of them calls exit.
func repl(host *bindings.Host) error {
	if !isTerminal(os.Stdin) || !isTerminal(os.Stdout) {
		return converse(host, plainReader(os.Stdin), true)
	}
	fmt.Println("scevscript " + version() + "\nTry help() or help(x). Tab completes, and Ctrl-D leaves.")
	history := loadHistory()
	defer history.save()
	return converse(host, func(prompt string) (string, error) { return history.edit(host, prompt) }, false)
}

// converse is the loop of the REPL. If strict, a statement that fails makes the whole session fail
// at its end, as suits input from a file.
func converse(host *bindings.Host, read lineReader, strict bool) (result error) {
	for {
		src, err := readStatement(read)
		switch {
		case errors.Is(err, liner.ErrPromptAborted):
			continue
		case errors.Is(err, io.EOF):
			return result
		case err != nil:
			return err
		}
		err = interruptibly(func(ctx context.Context) error { return host.Query(ctx, src) })
		if host.Exited() {
			return err
		}
		if report(err) != 0 && strict {
			result = &bindings.Error{Status: statusFailed}
		}
	}
}

// readStatement reads lines for as long as the parser wants more. Syntax errors are left for the
// host to report.
func readStatement(read lineReader) (string, error) {
	var src strings.Builder
	var failure error
	prompt := ">>> "
	_, _ = new(syntax.FileOptions).ParseCompoundStmt("", func() ([]byte, error) {
		line, err := read(prompt)
		if failure = err; err != nil {
			return nil, err
		}
		prompt = "... "
		src.WriteString(line + "\n")
		return []byte(line + "\n"), nil
	})
	if errors.Is(failure, io.EOF) && src.Len() > 0 {
		failure = nil
	}
	return src.String(), failure
}

func plainReader(input io.Reader) lineReader {
	lines := bufio.NewReader(input)
	return func(string) (string, error) {
		line, err := lines.ReadString('\n')
		if line != "" {
			err = nil
		}
		return strings.TrimRight(line, "\r\n"), err
	}
}

// A history is the lines typed in this session and earlier ones. Keeping it is a courtesy, so
// failures to read or save it are ignored.
type history struct {
	path  string
	lines []string
}

func loadHistory() *history {
	dir, err := os.UserCacheDir()
	if err != nil {
		return &history{}
	}
	path := filepath.Join(dir, "scevscript", "history")
	text, _ := os.ReadFile(path)
	return &history{path, strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })}
}

func (h *history) save() {
	if h.path != "" && os.MkdirAll(filepath.Dir(h.path), 0o700) == nil {
		recent := h.lines[max(len(h.lines)-liner.HistoryLimit, 0):]
		_ = os.WriteFile(h.path, []byte(strings.Join(recent, "\n")+"\n"), 0o600)
	}
}

// edit reads one line. The editor lives only that long, so that the terminal is in its normal
// state whenever a statement runs, however that ends.
func (h *history) edit(host *bindings.Host, prompt string) (string, error) {
	editor := liner.NewLiner()
	editor.SetCtrlCAborts(true)
	editor.SetTabCompletionStyle(liner.TabPrints)
	editor.SetWordCompleter(func(line string, cursor int) (string, []string, string) {
		head, tail := string([]rune(line)[:cursor]), string([]rune(line)[cursor:])
		if strings.TrimSpace(head) == "" {
			return head, []string{"    "}, tail
		}
		stem, names := host.Complete(context.Background(), head)
		return stem, names, tail
	})
	for _, line := range h.lines {
		editor.AppendHistory(line)
	}
	line, err := editor.Prompt(prompt)
	if strings.TrimSpace(line) != "" {
		h.lines = append(h.lines, line)
	}
	return line, errors.Join(err, editor.Close())
}

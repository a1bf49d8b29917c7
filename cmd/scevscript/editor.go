package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/peterh/liner"

	"scevscript/bindings"
)

// An editor reads lines from the terminal, with completion and history. Keeping the history between
// sessions is a courtesy, so failures to read or save it are ignored.
type editor struct {
	lines       *liner.State
	normal, raw liner.ModeApplier
	historyPath string
}

func newEditor(host *bindings.Host) (_ *editor, err error) {
	e := &editor{}
	if e.normal, err = liner.TerminalMode(); err != nil {
		return nil, err
	}
	e.lines = liner.NewLiner()
	if e.raw, err = liner.TerminalMode(); err != nil {
		return nil, errors.Join(err, e.lines.Close())
	}
	e.lines.SetCtrlCAborts(true)
	e.lines.SetTabCompletionStyle(liner.TabPrints)
	e.lines.SetWordCompleter(func(line string, cursor int) (string, []string, string) {
		head, tail := string([]rune(line)[:cursor]), string([]rune(line)[cursor:])
		if strings.TrimSpace(head) == "" {
			return head, []string{"    "}, tail
		}
		stem, names := host.Complete(context.Background(), head)
		return stem, names, tail
	})
	if dir, err := os.UserCacheDir(); err == nil {
		e.historyPath = filepath.Join(dir, "scevscript", "history")
		saved, _ := os.ReadFile(e.historyPath)
		_, _ = e.lines.ReadHistory(bytes.NewReader(saved))
	}
	return e, nil
}

// read edits one line. Between lines the terminal is in its normal mode, so it is left so however a
// statement ends.
func (e *editor) read(prompt string) (string, error) {
	if err := e.raw.ApplyMode(); err != nil {
		return "", err
	}
	line, err := e.lines.Prompt(prompt)
	if strings.TrimSpace(line) != "" {
		e.lines.AppendHistory(line)
	}
	return line, errors.Join(err, e.normal.ApplyMode())
}

func (e *editor) close() {
	if e.historyPath != "" && os.MkdirAll(filepath.Dir(e.historyPath), 0o700) == nil {
		var history bytes.Buffer
		_, _ = e.lines.WriteHistory(&history)
		_ = os.WriteFile(e.historyPath, history.Bytes(), 0o600)
	}
	_ = e.lines.Close()
}

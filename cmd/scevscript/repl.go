package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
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
	e, err := newEditor(host)
	if err != nil {
		return err
	}
	defer e.close()
	fmt.Println("scevscript " + version() + "\nTry help() or help(x). Tab completes, and Ctrl-D leaves.")
	return converse(host, e.read, false)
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
		var stopped interruption // at a prompt, Ctrl-C ends only the statement
		if host.Exited() || errors.As(err, &stopped) && (strict || stopped.signal != os.Interrupt) {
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

// Package process runs any program for a script, times it, and leaves nothing of it running.
package process

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os/exec"
	"time"
)

// A Command is one run of a program, without a shell.
type Command struct {
	Words       []string
	Dir         string   // empty for the working directory
	Environment []string // NAME=value, on top of this process's
	Timeout     time.Duration

	Stdin          io.Reader
	Stdout, Stderr io.Writer // nil to capture
	// Keep is how many bytes of each captured stream are kept. A checksum stands for the rest.
	Keep int
}

// A Result is what a program left behind.
type Result struct {
	Status         int    // as a shell gives it: 128 and the signal's number, if one ended it
	Signal         string // that signal's description
	TimedOut       bool
	Stdout, Stderr string
	Wall, CPU      time.Duration
}

// Run runs the command. Only a program that cannot start is an error, and a cancelled context.
//
// A program whose output is all captured gets a process group, which ends with it, so a build that is stopped takes
// its compilers along. Any other stays in ours, since only that group may use the terminal.
func (c Command) Run(ctx context.Context) (Result, error) {
	limited, cancel := ctx, func() {}
	if c.Timeout > 0 {
		limited, cancel = context.WithTimeout(ctx, c.Timeout)
	}
	defer cancel()
	stdout, stderr := capture{keep: c.Keep}, capture{keep: c.Keep}
	p := exec.CommandContext(limited, c.Words[0], c.Words[1:]...)
	p.Dir, p.Stdin, p.Stdout, p.Stderr = c.Dir, c.Stdin, stdout.unless(c.Stdout), stderr.unless(c.Stderr)
	p.Env = append(p.Environ(), c.Environment...)
	p.WaitDelay = time.Second // what it started may hold the pipes open
	if c.Stdout == nil && c.Stderr == nil {
		defer isolate(p)()
	}
	start := time.Now()
	err := p.Run()
	wall := time.Since(start)
	switch {
	case ctx.Err() != nil:
		return Result{}, context.Cause(ctx)
	case p.ProcessState == nil:
		return Result{}, fmt.Errorf("cannot run %s: %w", c.Words[0], innermost(err))
	}
	state := p.ProcessState
	r := Result{
		TimedOut: limited.Err() != nil && !state.Exited(), Stdout: stdout.String(), Stderr: stderr.String(),
		Wall: wall, CPU: state.UserTime() + state.SystemTime(),
	}
	r.Status, r.Signal = outcome(state)
	return r, nil
}

func innermost(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// A capture holds the start of a stream, so that a program which prints without end cannot fill the memory.
type capture struct {
	keep     int
	kept     bytes.Buffer
	rest     int64
	checksum uint32
}

func (c *capture) unless(w io.Writer) io.Writer {
	if w != nil {
		return w
	}
	return c
}

func (c *capture) Write(data []byte) (int, error) {
	n := min(len(data), c.keep-c.kept.Len())
	c.kept.Write(data[:n])
	c.rest += int64(len(data) - n)
	c.checksum = crc32.Update(c.checksum, crc32.IEEETable, data[n:])
	return len(data), nil
}

func (c *capture) String() string {
	if c.rest == 0 {
		return c.kept.String()
	}
	return fmt.Sprintf("%s\n[%d more bytes, checksum %08x]\n", &c.kept, c.rest, c.checksum)
}

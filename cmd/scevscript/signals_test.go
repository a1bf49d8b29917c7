//go:build unix

package main

import (
	"bufio"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func TestASignalEndsTheProcessByThatSignal(t *testing.T) {
	const endless = "eprint('ready'); [0 for i in range(1 << 30) for j in range(1 << 30) if False]"
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		for _, args := range [][]string{{"-e", endless}, {"-i"}} {
			process := exec.CommandContext(t.Context(), "scevscript", args...)
			process.Stdin = strings.NewReader(endless + "\n")
			stderr, err := process.StderrPipe()
			must(t, err)
			must(t, process.Start())
			lines := bufio.NewScanner(stderr)
			lines.Scan()
			must(t, process.Process.Signal(signal))
			lines.Scan()
			err = process.Wait()
			if status := process.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != signal || lines.Text() != "scevscript: interrupted" {
				t.Errorf("%s after %v: said %q and ended with %v", args[0], signal, lines.Text(), err)
			}
		}
	}
}

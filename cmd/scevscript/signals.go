package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// An interruption is the signal that stopped some work.
type interruption struct{ signal syscall.Signal }

func (interruption) Error() string { return "interrupted" }

// gracePeriod is how long interrupted work has to stop by itself. Some cannot: a read from a
// terminal, or one of Starlark's own builtins.
const gracePeriod = time.Second

// interruptibly runs work with a context that SIGINT and SIGTERM cancel.
func interruptibly(work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	signals, finished := make(chan os.Signal, 1), make(chan struct{})
	defer close(finished)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	go func() {
		select {
		case <-finished:
			return
		case received := <-signals:
			cancel(interruption{received.(syscall.Signal)})
		}
		select {
		case <-finished:
		case <-time.After(gracePeriod):
			exit(context.Cause(ctx))
		}
	}()
	err := work(ctx)
	if cause := context.Cause(ctx); cause != nil && !errors.Is(err, cause) {
		return cause
	}
	return err
}

// exit reports err and ends the process. After an interruption it ends by the same signal, since only
// that makes a shell's loop, make or xargs stop too.
func exit(err error) {
	status := report(err)
	var stopped interruption
	if errors.As(err, &stopped) {
		signal.Reset(stopped.signal)
		if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(stopped.signal) == nil {
			time.Sleep(gracePeriod) // another thread may be the one to take it
		}
		status = 128 + int(stopped.signal)
	}
	os.Exit(status)
}

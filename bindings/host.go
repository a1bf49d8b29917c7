package bindings

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"io"
	"io/fs"
	"maps"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"go.starlark.net/starlark"

	"scevscript/engine"
)

// Options say what a host's scripts see and may do. The zero value runs them with the bundled
// library, no arguments, no output, no files, no tools and no step limit.
type Options struct {
	Args           []string // the script's argv
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// Predeclared adds the embedder's own builtins to every file. They win over the host's.
	Predeclared starlark.StringDict

	// Load, if set, is asked first for the source of every script and loaded file. It returns an
	// error that wraps [io/fs.ErrNotExist] to leave a name to the file system and the library.
	Load func(path string) ([]byte, error)

	// Library is searched before the bundled library, and is laid out like it: commands at the top, passes/NAME.star and
	// policies/NAME.star for use by name, and whatever those load. Scripts need no permission to read it.
	Library fs.FS

	// Passes and Policies can be named wherever the bundled ones can, and win over them.
	Passes   map[string]engine.Pass
	Policies map[string]engine.Policy

	// MaxSteps stops each run after that many calls and loop turns. Zero means no limit.
	MaxSteps uint64

	ReadFiles  bool // scripts may read and load files
	WriteFiles bool // scripts may write files
	RunTools   bool // scripts may run compilers, LLVM's tools and z3, which Roots does not confine
	// RunCommands lets scripts run any program, as cc.star and bench.star do. Such a script can do all that its user can.
	RunCommands bool

	// Roots, if not empty, confines reading and writing to these directories and files. A symbolic
	// link cannot lead out of them. Relative paths in scripts start from the first.
	Roots []string

	// CacheDir, if not empty, is a folder in which the IR of C and C++ files is kept from one run to the
	// next. It holds at most CacheBytes, or 1 GiB if that is zero.
	CacheDir   string
	CacheBytes int64

	Color      bool // fmt.style emits terminal colours
	Unbuffered bool // each print reaches Stdout at once
	Progress   bool // Stderr is a terminal on which to draw progress bars and notes
}

func (o Options) cacheBytes() int64 { return cmp.Or(o.CacheBytes, 1<<30) }

// A Host runs scripts. It and its values belong to one goroutine at a time; separate hosts are
// independent.
type Host struct {
	options     Options
	registry    *registry
	predeclared starlark.StringDict
	session     starlark.StringDict // the globals of Eval
	loaded      map[string]*loadedFile
	stdout      *bufio.Writer
	seed        maphash.Seed
	progress    progressBar
	used        usedFiles
	origins     sync.Map // of an origin, by a weak pointer to its module

	policyCalls policyCalls

	// The rest describes the current run.
	ctx      currentContext
	stop     context.CancelCauseFunc
	thread   *starlark.Thread
	script   string   // the name to show in usage messages
	produced bool     // the run has printed or written something
	exited   bool     // the run has called exit
	failed   bool     // the run has reported an error and gone on
	scratch  []string // its temporary directories
}

// New returns a host with the given options.
func New(options Options) (*Host, error) {
	if options.Stdin == nil {
		options.Stdin = strings.NewReader("")
	}
	if options.Stdout == nil {
		options.Stdout = io.Discard
	}
	if options.Stderr == nil {
		options.Stderr = io.Discard
	}
	h := &Host{
		options: options,
		loaded:  map[string]*loadedFile{},
		stdout:  bufio.NewWriterSize(options.Stdout, 64<<10),
		seed:    maphash.MakeSeed(),
	}
	h.ctx.set(context.Background())
	h.registry = newRegistry(h)
	var err error
	if h.predeclared, err = h.registry.predeclared(); err != nil {
		return nil, err
	}
	maps.Copy(h.predeclared, options.Predeclared)
	h.session = maps.Clone(h.predeclared)
	return h, nil
}

// Define gives a name to a Go value in all later runs. The value may be an engine handle such as
// a module, a pass, a policy, a number, a string, a slice of those, or any Starlark value. A module keeps the
// context that it was read with.
func (h *Host) Define(name string, value any) error {
	switch policy := value.(type) {
	case engine.Policy:
		value = h.goPolicy(name, policy)
	case func(engine.Step, []engine.Position) (int, error):
		value = h.goPolicy(name, policy)
	}
	v, err := h.toValue(value)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	h.predeclared[name], h.session[name] = v, v
	return nil
}

// Unpack stores a script's value in the Go variable that target points to. It is the inverse of
// [Host.Define], and lets an embedder's builtins take engine handles.
func (h *Host) Unpack(v starlark.Value, target any) (err error) {
	defer recoverAsError(&err)
	return h.fromValue(v, target)
}

// Run runs the script in the named file, or else the bundled script of that name.
func (h *Host) Run(ctx context.Context, name string) error {
	return h.during(ctx, name, func() error {
		file, err := h.findScript(name)
		if err != nil {
			return err
		}
		_, err = h.execute(file)
		return err
	})
}

// RunSource runs src as a script. The name appears in messages, and load looks beside it.
func (h *Host) RunSource(ctx context.Context, name, src string) error {
	return h.during(ctx, name, func() error {
		_, err := h.execute(sourceFile{name, []byte(src)})
		return err
	})
}

// during runs work as one run: on a fresh thread, since cancellation sticks to a used one, and with
// its output flushed at the end. Every error it returns is an [*Error].
func (h *Host) during(ctx context.Context, script string, work func() error) error {
	if h.thread != nil {
		return &Error{Message: "the host is already running a script", Status: 1}
	}
	running, stop := context.WithCancelCause(ctx)
	h.ctx.set(running)
	h.stop, h.script, h.produced, h.exited, h.failed = stop, script, false, false, false
	thread := h.newThread()
	h.thread = thread
	context.AfterFunc(running, func() { thread.Cancel("stopped") })
	defer func() {
		stop(nil)
		h.thread = nil
		h.ctx.set(context.Background())
	}()

	err := func() (err error) {
		defer recoverAsError(&err)
		if err := running.Err(); err != nil {
			return err
		}
		return work()
	}()
	h.clearProgress()
	h.removeScratch()
	h.flush()
	return h.outcome(err, context.Cause(running))
}

func (h *Host) newThread() *starlark.Thread {
	thread := &starlark.Thread{
		Print: func(_ *starlark.Thread, line string) { h.println(line) },
		Load:  h.load,
	}
	if limit := h.options.MaxSteps; limit > 0 {
		thread.SetMaxExecutionSteps(limit)
		thread.OnMaxSteps = func(thread *starlark.Thread) {
			h.stop(fmt.Errorf("%w of %d steps", ErrStepLimit, limit))
			thread.Cancel("stopped")
		}
	}
	return thread
}

// currentContext stands for the context of whichever run is under way. Modules hold it because
// they outlive the run that read them, and attributes are computed with no thread at hand.
type currentContext struct {
	now atomic.Pointer[context.Context]
}

func (c *currentContext) set(ctx context.Context)     { c.now.Store(&ctx) }
func (c *currentContext) get() context.Context        { return *c.now.Load() }
func (c *currentContext) Deadline() (time.Time, bool) { return c.get().Deadline() }
func (c *currentContext) Done() <-chan struct{}       { return c.get().Done() }
func (c *currentContext) Err() error                  { return c.get().Err() }
func (c *currentContext) Value(key any) any           { return c.get().Value(key) }

// context is cancelled when the current run should stop.
func (h *Host) context() context.Context { return h.ctx.get() }

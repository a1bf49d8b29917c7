package engine

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/pass"
	"scevscript/engine/internal/target"
)

// A Remark says what a pass did to a loop or a function, or why it did nothing.
type Remark struct {
	Pass     string
	Function string // "" for the module as a whole
	Loop     string // the header's name; "" for the function as a whole
	Location string // in the source, or ""
	Changed  bool
	Code     string // short and stable, such as "no-preheader"
	Message  string
}

// String returns the remark as one line.
func (r Remark) String() string {
	s := r.Pass + ": "
	if r.Location != "" {
		s = r.Location + ": " + s
	}
	if r.Loop != "" {
		s += "loop %" + r.Loop + " in "
	}
	if r.Function != "" {
		s += "@" + r.Function + ": "
	}
	return s + r.Message + " [" + r.Code + "]"
}

// RunOptions configure [Module.Run]. The zero value is ready to use.
type RunOptions struct {
	// Target is the processor to optimise for. By default the module's triple chooses it.
	Target *Target
	// VerifyEach verifies the result of every built-in pass at once, so that a fault is laid at the
	// right door. Without it, that waits until the result is queried or written.
	VerifyEach bool
	// NoRemarks saves the time that remarks take.
	NoRemarks bool
	// Allow, if set, is asked before each transformation, in a fixed order, and may refuse it. The
	// remark has no message. See [Module.Bisect].
	Allow func(Remark) bool
	// After, if set, is called after each pass. If it fails, so does the run.
	After func(PassResult) error
	// KeepText makes each PassResult hold the text of the functions that changed.
	KeepText bool
}

// A PassResult describes one run of one pass.
type PassResult struct {
	Pass    string
	Time    time.Duration
	Changes []Change // in file order
}

// A Change is a function that a pass edited. Before and After are set under [RunOptions.KeepText];
// one of them is empty if a pass over the whole module added or removed the function.
type Change struct {
	Function      string
	Before, After string
}

// Run runs passes one after another, and returns their remarks. A built-in pass without hooks works
// on all cores, with the same result as on one. Functions marked optnone are left alone.
//
// If a pass fails or the context is cancelled, that pass is rolled back; those before it stand.
func (m *Module) Run(options RunOptions, pipeline ...Pass) ([]Remark, error) {
	return (&runner{module: m, RunOptions: options}).run(pipeline)
}

// Run is [Module.Run] for one function.
func (f Function) Run(options RunOptions, pipeline ...Pass) ([]Remark, error) {
	if _, err := f.fn.body(); err != nil {
		return nil, err
	}
	return (&runner{module: f.fn.module, only: f.fn, RunOptions: options}).run(pipeline)
}

// A runner is one call of Run.
type runner struct {
	RunOptions
	module  *Module
	only    *function // nil for all
	guessed bool      // Target is the generic one, for want of a known triple
	remarks []Remark
	changes int // how many passes have changed something
}

func (r *runner) run(pipeline []Pass) (_ []Remark, err error) {
	defer guard(&err)
	if err := errors.Join(r.module.checkWritable(), r.module.checkNoEditor("run a pass")); err != nil {
		return nil, err
	}
	if r.Target == nil {
		t, known := target.ForTriple(r.module.Triple())
		r.Target, r.guessed = t, !known
	}
	if err := errors.Join(r.Target.Validate(), r.verify()); err != nil {
		return nil, err
	}
	err = r.pipeline(pipeline)
	return r.remarks, err
}

func (r *runner) pipeline(pipeline []Pass) error {
	if slices.ContainsFunc(pipeline, Pass.IsZero) {
		return errZero("pass")
	}
	for _, p := range pipeline {
		if err := p.run(r); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) functions() []*function {
	if r.only != nil {
		return []*function{r.only}
	}
	return r.module.functions
}

func (r *runner) verify() error {
	if r.only != nil {
		return r.only.verify()
	}
	return r.module.Verify()
}

func (r *runner) checkpoint() (Checkpoint, error) {
	if r.only != nil {
		return Function{r.only}.Checkpoint()
	}
	return r.module.Checkpoint()
}

func (r *runner) remark(remark Remark) {
	if !r.NoRemarks {
		r.remarks = append(r.remarks, remark)
	}
}

// step runs one pass, whole or not at all, and reports on it.
func (r *runner) step(name string, work func() error) error {
	point, err := r.checkpoint()
	if err != nil {
		return err
	}
	before, remarks, start := r.observe(), len(r.remarks), time.Now()
	if err := r.attempt(name, work); err != nil {
		r.remarks = r.remarks[:remarks]
		if failed := r.module.Rollback(point); failed != nil {
			return errors.Join(err, failed)
		}
		return err
	}
	result := PassResult{Pass: name, Time: time.Since(start), Changes: r.changesSince(before)}
	if len(result.Changes) > 0 || before.contents != r.module.ir {
		r.changes++
	}
	if r.After != nil {
		return r.After(result)
	}
	return nil
}

func (r *runner) attempt(name string, work func() error) (err error) {
	defer guard(&err)
	if err := work(); err != nil {
		return err
	}
	if r.VerifyEach {
		if err := r.verify(); err != nil {
			return fmt.Errorf("pass %s left invalid IR: %w", name, err)
		}
	}
	return r.module.ctx.Err()
}

// eachUnit runs work on the functions to which a pass of the given kind applies.
func (r *runner) eachUnit(kind pass.Pass, work func(*function, *pass.Unit) error) error {
	if kind.NeedsLoops {
		defer r.module.holdProgram()()
	}
	functions := r.functions()
	remarks := make([][]Remark, len(functions))
	visit := func(i int) error {
		fn := functions[i]
		err := fn.guarded(func(fn *function) error { return r.visit(fn, kind, work, &remarks[i]) })
		if errors.Is(err, ErrInternal) {
			return fmt.Errorf("pass %s on %s: %w", kind.Name, Function{fn}, err)
		}
		return err
	}
	workers := 1
	if !kind.Serial && r.Allow == nil {
		workers = runtime.GOMAXPROCS(0)
	}
	err := inParallel(len(functions), workers, visit)
	r.remarks = append(r.remarks, slices.Concat(remarks...)...)
	return err
}

func (r *runner) visit(fn *function, kind pass.Pass, work func(*function, *pass.Unit) error, remarks *[]Remark) error {
	f, err := fn.body()
	if err != nil || kind.NeedsLoops && fn.hasNoLoops() {
		return err
	}
	defer fn.dropPassAnalysis()
	u := r.unit(fn, kind.Name, remarks)
	if kind.NeedsLoops {
		u.Program = r.module.program()
	}
	switch {
	case kind.NeedsLoops && u.Graph().NumLoops() == 0:
		return nil
	case f.Attrs().Has(ir.OptNone):
		u.Declined(0, "optnone", pass.Text("the function is marked optnone"))
		return nil
	case (kind.NeedsLoops || kind.Serial) && f.HasMovingConstant():
		u.Declined(0, "thread-local", pass.Text("the coroutine takes a thread-local address for a constant, which a suspension may change"))
		return nil
	}
	return work(fn, u)
}

func (r *runner) unit(fn *function, name string, remarks *[]Remark) *pass.Unit {
	u := &pass.Unit{Ctx: r.module.ctx, F: fn.ir, Target: r.Target, TargetGuessed: r.guessed, Analyses: &fn.analyses}
	if !r.NoRemarks {
		u.Remarks = func(remark pass.Remark) {
			remark.Pass = name
			*remarks = append(*remarks, Remark(remark))
		}
	}
	if r.Allow != nil {
		u.Gate = func(remark pass.Remark) bool {
			remark.Pass = name
			return r.Allow(Remark(remark))
		}
	}
	return u
}

func (r *runner) wholeModule(name string, transform func(*Module) error) error {
	if r.only != nil {
		return fmt.Errorf("pass %s needs a whole module, not only %s", name, Function{r.only})
	}
	if r.Allow != nil && !r.Allow(Remark{Pass: name, Changed: true, Code: editedCode}) {
		return nil
	}
	if err := transform(r.module); err != nil {
		return err
	}
	return r.verify()
}

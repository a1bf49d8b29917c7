package bindings

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/diff"
	"go.starlark.net/starlark"

	"scevscript/engine"
)

// A passWatcher serves the options of passes.run that report on a pipeline as it runs.
type passWatcher struct {
	*Host
	printChanged, timePasses bool
	limit                    *int
	after                    starlark.Callable

	asked int // transformations so far
	times []passTime
}

type passTime struct {
	name  string
	runs  int
	total time.Duration
}

func (w *passWatcher) install(options *engine.RunOptions) {
	options.KeepText, options.After = w.printChanged || w.after != nil, w.passEnded
	if w.limit != nil {
		options.Allow = w.allow
	}
}

func (w *passWatcher) allow(r engine.Remark) bool {
	w.asked++
	allowed := w.asked <= *w.limit
	if r.Message = fmt.Sprint("transformation ", w.asked); !allowed {
		r.Message += ", skipped"
	}
	w.eprintln(r.String())
	return allowed
}

func (w *passWatcher) passEnded(result engine.PassResult) error {
	i := slices.IndexFunc(w.times, func(t passTime) bool { return t.name == result.Pass })
	if i < 0 {
		i, w.times = len(w.times), append(w.times, passTime{name: result.Pass})
	}
	w.times[i].runs++
	w.times[i].total += result.Time
	if w.printChanged && len(result.Changes) > 0 {
		w.eprintln(strings.TrimSuffix(passDiff(result), "\n"))
	}
	if w.after != nil {
		return w.callback(w.after, nil, result)
	}
	return nil
}

func (w *passWatcher) printTimes() {
	if !w.timePasses {
		return
	}
	var total time.Duration
	for _, t := range w.times {
		w.eprintln(fmt.Sprintf("%10.3f ms  %s (%s)", t.total.Seconds()*1000, t.name, plural(t.runs, "run")))
		total += t.total
	}
	w.eprintln(fmt.Sprintf("%10.3f ms  in all", total.Seconds()*1000))
}

func changedFunctions(result engine.PassResult) []string {
	names := make([]string, len(result.Changes))
	for i, change := range result.Changes {
		names[i] = change.Function
	}
	return names
}

func passDiff(result engine.PassResult) string {
	lines := func(text string) []byte {
		if text == "" {
			return nil
		}
		return []byte(strings.TrimSuffix(text, "\n") + "\n")
	}
	var all strings.Builder
	for _, change := range result.Changes {
		name := "@" + change.Function
		text := diff.Diff(name+" before "+result.Pass, lines(change.Before), name+" after "+result.Pass, lines(change.After))
		_, unified, _ := strings.Cut(string(text), "\n") // the first line only repeats the names
		all.WriteString(unified)
	}
	return all.String()
}

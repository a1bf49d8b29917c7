package interp

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Difference is the first thing that one run did which another does not allow. The zero value is none.
type Difference struct {
	Where         string // "" if it is how they end
	Before, After string
	Object        string // the name of the memory that differs, such as @g, if any does
}

// IsZero reports whether there is no difference.
func (d Difference) IsZero() bool { return d == Difference{} }

func (d Difference) String() string {
	if d.Where == "" {
		return fmt.Sprintf("before: %s; after: %s", d.Before, d.After)
	}
	return fmt.Sprintf("%s is %s before, and %s after", d.Where, d.Before, d.After)
}

// differsFrom describes the first way in which got is not allowed by the defined run r.
func (r *Result) differsFrom(got *Result) Difference {
	if r.Status == Endless && (got.Status == Endless || got.Status == Stopped) {
		return Difference{}
	}
	d := eventDifference(r.events, got.events)
	switch {
	case !d.IsZero() && (got.Status.Defined() || d.After != nothing):
		return d
	case r.Status != got.Status || !r.Value.allows(got.Value):
		return Difference{"", r.ending(), got.ending(), ""}
	case !bytes.Equal(r.Output, got.Output):
		return outputDifference(r.Output, got.Output)
	case r.Status == Exited: // the function that ended it has been shown the memory that it can see
		return Difference{}
	}
	return memoryDifference(r, got)
}

func outputDifference(before, after []byte) Difference {
	want, got := append(bytes.SplitAfter(before, []byte("\n")), nil), append(bytes.SplitAfter(after, []byte("\n")), nil)
	line := 0
	for bytes.Equal(want[line], got[line]) {
		line++
	}
	return Difference{fmt.Sprintf("line %d of the output", line+1), fmt.Sprintf("%.80q", want[line]), fmt.Sprintf("%.80q", got[line]), ""}
}

const nothing = "nothing"

func describe(events []event, i int) string {
	if i >= len(events) {
		return nothing
	}
	return events[i].name + "(" + list(events[i].args) + ")"
}

func eventDifference(before, after []event) Difference {
	images := [2]map[string]*contents{{}, {}} // public memory as each run has shown it so far
	shown := true
	for i := range max(len(before), len(after)) {
		if i >= min(len(before), len(after)) || before[i].name != after[i].name || !slices.EqualFunc(before[i].args, after[i].args, Value.allows) {
			return Difference{fmt.Sprintf("call or volatile access %d", i+1), describe(before, i), describe(after, i), ""}
		}
		if shown = shown && len(before[i].pointees) == len(after[i].pointees) && !before[i].blind && !after[i].blind; !shown {
			continue
		}
		if d := shownDifference(&before[i], &after[i], images); !d.IsZero() {
			d.Where = fmt.Sprintf("at call %d, of %s, %s", i+1, before[i].name, d.Where)
			return d
		}
	}
	return Difference{}
}

func shownDifference(before, after *event, images [2]map[string]*contents) Difference {
	for i, want := range before.pointees {
		got := after.pointees[i]
		if at := want.firstDifference(&got.contents, 0, min(len(want.data), len(got.data))); at >= 0 {
			return Difference{fmt.Sprintf("byte %d behind argument %d", at, i+1), want.byteAt(at).String(), got.byteAt(at).String(), ""}
		}
	}
	image := func(side int, o *object) *contents {
		if images[side][o.name] == nil {
			images[side][o.name] = &contents{data: slices.Clone(o.initial), poison: make([]bool, len(o.initial))}
		}
		return images[side][o.name]
	}
	for side, e := range []*event{before, after} {
		for _, part := range e.changed {
			whole := image(side, part.object)
			for i := range part.data[:max(0, min(len(part.data), len(whole.data)-part.at))] {
				whole.data[part.at+i], whole.poison[part.at+i] = part.data[i], part.poisonAt(i)
			}
		}
	}
	for _, part := range slices.Concat(before.changed, after.changed) {
		want, got := image(0, part.object), image(1, part.object)
		if at := want.firstDifference(got, part.at, min(part.at+len(part.data), len(want.data), len(got.data))); at >= 0 {
			return byteDifference(part.object.name, at, want, got)
		}
	}
	return Difference{}
}

// firstDifference returns the first byte in a stretch of got that c does not allow, or -1.
func (c *contents) firstDifference(got *contents, start, end int) int {
	if start >= end || got.poison == nil && bytes.Equal(c.data[start:end], got.data[start:end]) {
		return -1
	}
	for i := start; i < end; i++ {
		if !c.poisonAt(i) && (got.poisonAt(i) || c.data[i] != got.data[i]) {
			return i
		}
	}
	return -1
}

func byteDifference(name string, at int, want, got *contents) Difference {
	offset := at
	if strings.HasPrefix(name, bufferName) {
		offset -= BufferOrigin
	}
	return Difference{"the byte at " + place(name, offset), want.byteAt(at).String(), got.byteAt(at).String(), name}
}

// memoryDifference compares the heap only if both runs allocated as often, since an allocation may be optimised away.
func memoryDifference(before, after *Result) Difference {
	names := slices.AppendSeq(slices.Collect(maps.Keys(before.written)), maps.Keys(after.written))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		want, got := before.written[name], after.written[name]
		if strings.HasPrefix(name, heapName) && before.allocations != after.allocations || !before.keeps(name, after) {
			continue
		}
		if !want.dirty {
			want.data = got.initial
		} else if !got.dirty {
			got.data = want.initial
		}
		if len(want.data) != len(got.data) {
			return Difference{"the size of " + name, fmt.Sprint(len(want.data)), fmt.Sprint(len(got.data)), name}
		}
		if at := want.firstDifference(&got, 0, len(want.data)); at >= 0 {
			return byteDifference(name, at, &want, &got)
		}
	}
	return Difference{}
}

// keeps reports whether an object is not a variable that only one of the two modules has.
func (r *Result) keeps(name string, other *Result) bool {
	global, isGlobal := strings.CutPrefix(name, "@")
	return !isGlobal || r.module.Global(global) != nil && other.module.Global(global) != nil
}

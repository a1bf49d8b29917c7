// Package profile reads where a program spent its time, by source line, from the output of callgrind
// and of perf script.
package profile

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
)

// A Frame is a line of one function. Path is empty and Line 0 where the profile does not say.
type Frame struct {
	Function, Path string
	Line           int
}

// A Sample is the whole cost of one place.
type Sample struct {
	// Frames holds the place and then each call that it was inlined at, if the profile knows them. If
	// it does not, the one frame has the inlined line and the function that it was inlined into.
	Frames []Frame
	Cost   float64
	IsCall bool // the cost is of what is called from there, and is also in other samples
}

// A Profile is one measure of one run.
type Profile struct {
	Unit    string  // what the costs count
	Total   float64 // of the samples that are not calls
	Samples []Sample
	Notes   []string // what the user should know of its gaps

	index map[string]int // of Samples
}

func (p *Profile) add(frames []Frame, cost float64, isCall bool) {
	if cost == 0 {
		return
	}
	if !isCall {
		p.Total += cost
	}
	key := fmt.Sprint(frames, isCall)
	if _, ok := p.index[key]; !ok {
		p.index[key] = len(p.Samples)
		p.Samples = append(p.Samples, Sample{Frames: frames, IsCall: isCall})
	}
	p.Samples[p.index[key]].Cost += cost
}

// ErrUnknownFormat is the error for a file that is neither callgrind's nor perf script's.
var ErrUnknownFormat = errors.New("not the output of callgrind or perf script")

var callgrindHeader = regexp.MustCompile(`(?m)^(# callgrind format|events:)`)

// Parse reads a profile. Where perf gives only addresses, symbolize finds their lines.
func Parse(text []byte, symbolize Symbolizer) (*Profile, error) {
	p := &Profile{index: map[string]int{}}
	var err error
	if !bytes.Contains(bytes.TrimSpace(text), []byte("\n")) { // its lines may end in carriage returns alone
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	switch start := text[:min(len(text), 1<<16)]; {
	case bytes.HasPrefix(text, []byte("PERFILE")):
		return nil, errors.New("this is perf's own recording; give the text that perf script prints for it")
	case bytes.IndexByte(start, 0) >= 0:
		return nil, ErrUnknownFormat
	case callgrindHeader.Match(start):
		err = p.readCallgrind(string(text))
	default:
		err = p.readPerf(string(text), symbolize)
	}
	if err == nil && p.Total == 0 {
		err = errors.New("the profile is empty")
	}
	return p, err
}

package profile

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// The lines that perf script prints. Its -F chooses the fields, so most are optional.
var (
	// "gzip 7601 [003] 1376.075324: 5000000 cpu-clock:ppp: ", and the frame unless a call chain follows.
	perfHeader = regexp.MustCompile(`^[^\t].*?\s\d+\.\d+:(?:\s+(\d+)\b)?(?:\s+(\S+):)?(\s.*)?$`)
	// "5621efafe190 deflate+0x20 (/bin/gzip)"
	perfFrame = regexp.MustCompile(`^\s+([0-9a-f]{1,16}) (\S.*?)(?:\+0x([0-9a-f]+))?(?: \(([/\[].*|inlined)\))?\s*$`)
	// "  deflate.c:120", under the frame that it belongs to.
	perfSource = regexp.MustCompile(`^  (\S.*):(\d+)(?: \(discriminator \d+\))?( \(inlined\))?\s*$`)
)

// A perfPlace is one line of a call chain.
type perfPlace struct {
	Frame
	Address
	inlined bool // into the next
}

type perfSample struct {
	chain []perfPlace // the innermost first
	cost  float64
}

func (p *Profile) readPerf(text string, symbolize Symbolizer) error {
	samples := p.scanPerf(text)
	if len(samples) == 0 {
		return ErrUnknownFormat
	}
	var unplaced []Address
	for _, sample := range samples {
		for _, place := range sample.chain {
			if place.Line == 0 && place.Object != "" {
				unplaced = append(unplaced, place.Address)
			}
		}
	}
	lines, notes := locate(unplaced, symbolize)
	p.Notes = append(p.Notes, notes...)
	for _, sample := range samples {
		p.addChain(sample, lines)
	}
	return nil
}

func (p *Profile) scanPerf(text string) (samples []perfSample) {
	event, others := "", 0
	var current *perfSample
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		header := perfHeader.FindStringSubmatch(line)
		switch {
		case line == "", line[0] == '#':
			current = nil
			continue
		case header != nil:
			current = &perfSample{}
			if event = cmp.Or(event, header[2]); event != header[2] { // costs of different events do not add up
				others++
				continue
			}
			period, _ := strconv.ParseFloat(cmp.Or(header[1], "1"), 64) // digits always parse
			samples = append(samples, perfSample{cost: min(period, 1<<63)})
			current, line = &samples[len(samples)-1], header[3]
		case current != nil && current.readSource(line):
			continue
		}
		if frame := perfFrame.FindStringSubmatch(line); frame != nil {
			if current == nil || header == nil && line[0] != '\t' {
				samples = append(samples, perfSample{cost: 1})
				current = &samples[len(samples)-1]
			}
			current.addFrame(frame)
		}
	}
	if p.Unit = cmp.Or(strings.Split(event, ":")[0], "samples"); others > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("%d samples of events other than %s are left out", others, event))
	}
	return samples
}

func (s *perfSample) readSource(line string) bool {
	source := perfSource.FindStringSubmatch(line)
	if source == nil || len(s.chain) == 0 {
		return false
	}
	place := &s.chain[len(s.chain)-1]
	if number, err := strconv.Atoi(source[2]); err == nil && source[1] != "??" {
		place.Path, place.Line = source[1], number
	}
	place.inlined = place.inlined || source[3] != ""
	return true
}

func (s *perfSample) addFrame(fields []string) {
	place := perfPlace{Frame: Frame{Function: fields[2]}, inlined: fields[4] == "inlined"}
	place.At, _ = strconv.ParseUint(fields[1], 16, 64) // it has at most 16 digits
	if offset, err := strconv.ParseUint(fields[3], 16, 64); err == nil && strings.HasPrefix(fields[4], "/") {
		place.Object, place.Symbol, place.Offset = fields[4], fields[2], offset
	}
	place.IsReturn = len(s.chain) > 0 && place.At != s.chain[0].At
	s.chain = append(s.chain, place)
}

// addChain adds the sample's own place, and then the calls that led there. Of a recursive function
// only the innermost call counts, so that no loop gets a sample twice.
func (p *Profile) addChain(sample perfSample, lines map[Address][]Frame) {
	if len(sample.chain) == 0 {
		p.add([]Frame{{}}, sample.cost, false)
	}
	var frames []Frame
	seen := map[string]bool{}
	for i, place := range sample.chain {
		frames = append(frames, place.Frame)
		if place.inlined && i+1 < len(sample.chain) && sample.chain[i+1].At == place.At {
			continue
		}
		if located := lines[place.Address]; located != nil {
			frames = located
		}
		if !seen[place.Function] {
			p.add(frames, sample.cost, len(seen) > 0)
		}
		seen[place.Function], frames = true, nil
	}
}

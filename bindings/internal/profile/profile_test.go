package profile

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// The samples have the forms that Valgrind 3.19 and perf 6.1 write.
const (
	callgrind = `# callgrind format
version: 1
creator: callgrind-3.19.0
positions: instr line
events: Ir Dr
summary: 127

ob=(1) /tmp/a.out
fl=(1) /src/a.c
fn=(1) main
0x1130 8 3 1
+4 +1 10
jcnd=9/10 -4 *
* *
fi=(2) /src/b.h
+3 -7 100
fe=(1)
cfi=(3) ???
cfn=(2) (below main)
calls=1 0x1000 0
+2 9 4
cfn=(3) main'2
calls=1 -9 8
* * 10

fn=(3)
-9 * 10

fl=(3)
fn=(2)
0x1000 0 4

totals: 127
`
	cachegrind = "desc: I1 cache: 32768 B\ncmd: ./a.out\nevents: D1mr Dr\nfl=a.c\nfn=Iter<'a>::next\n3 7 9\nsummary: 7 9\n"
	perfFlat   = `      my program  7601 [001]  1376.075324:    500 cpu-clock:ppp:      5621efafe190 flat+0x20 (/tmp/my dir/h)
  h.c:5
      my program  7601 [001]  1376.080373:    400 cpu-clock:ppp:  ffffffff816fc40d clear_page+0x1d ([kernel.kallsyms])
  [kernel.kallsyms][ffffffff816fc40d]
      my program  7601 [001]  1376.085371:      9 page-faults:      5621efafe190 flat+0x20 (/tmp/my dir/h)
  h.c:5
`
	perfChains = `h  7604  1377.280065:    50 cycles:u: 
	            1190 mix+0x20
  h.c:2 (inlined)
	            1190 ns::flat(int, char)+0x20 (/tmp/h)
  h.c:6
	            11a0 ns::flat(int, char)+0x30 (/tmp/h)
  h.c:7
	            1220 main+0x40 (/tmp/h)
  h.c:9

`
	perfBare = "     5621efafe190 flat\n  h.c:5\n     5621efafe190 flat\n  h.c:5\n"
)

func describe(p *Profile) string {
	text := fmt.Sprint(p.Total, " ", p.Unit)
	for _, sample := range p.Samples {
		text += fmt.Sprint("; ", sample.Frames, " ", sample.Cost)
		if sample.IsCall {
			text += " in calls"
		}
	}
	return strings.Join(append([]string{text}, p.Notes...), "; ")
}

var examples = map[string]string{
	callgrind: "127 instructions; [{main /src/a.c 8}] 3; [{main /src/a.c 9}] 20; [{main /src/b.h 2}] 100; " +
		"[{main /src/a.c 9}] 4 in calls; [{(below main)  0}] 4",
	cachegrind: "7 D1mr; [{Iter<'a>::next a.c 3}] 7",
	perfFlat:   "900 cpu-clock; [{flat h.c 5}] 500; [{clear_page  0}] 400; 1 samples of events other than cpu-clock:ppp are left out",
	perfChains: "50 cycles; [{mix h.c 2} {ns::flat(int, char) h.c 6}] 50; [{main h.c 9}] 50 in calls",
	perfBare:   "2 samples; [{flat h.c 5}] 2",

	strings.ReplaceAll(perfBare, "\n", "  \n"): "2 samples; [{flat h.c 5}] 2",

	strings.Split(callgrind, "fn=(3)\n")[0]: "line 25: callgrind's output ends early, without its totals",
	"events: Ir\nfn=(7)\n":                  "line 2: the name (7) is not defined",
	"events: Ir\n3 many\n":                  `line 2: "many" is not a cost`,
	"events: Ir\n":                          "the profile is empty",
	"PERFILE2\x00":                          "this is perf's own recording; give the text that perf script prints for it",
	"int main() {}\n":                       ErrUnknownFormat.Error(),
}

func TestParse(t *testing.T) {
	for text, want := range examples {
		for _, text := range []string{text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r")} {
			p, err := Parse([]byte(text), nil)
			got := fmt.Sprint(err)
			if err == nil {
				got = describe(p)
			}
			if got != want {
				t.Errorf("%s\n got %s\nwant %s", text, got, want)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range examples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := Parse([]byte(text), nil)
		if err != nil {
			return
		}
		sum := 0.0
		for _, sample := range p.Samples {
			if len(sample.Frames) == 0 || !(sample.Cost > 0) {
				t.Fatalf("the sample %v", sample)
			}
			if !sample.IsCall {
				sum += sample.Cost
			}
		}
		if !(math.Abs(sum/p.Total-1) < 1e-9) {
			t.Fatalf("the samples add up to %g, and the total is %g", sum, p.Total)
		}
	})
}

package passes_test

import (
	"context"
	"fmt"
	"log"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/pass"
	"scevscript/engine/internal/passes"
)

func markLargeLoops(o *passes.Options) pass.Pass {
	least := o.Int("blocks", 2, "the fewest blocks that make a loop large")
	return pass.Pass{Name: "mark-large-loops", NeedsLoops: true, Run: func(u *pass.Unit) error {
		g := u.Graph()
		for l := flow.Loop(1); int(l) <= g.NumLoops(); l++ {
			if header := g.Header(l); len(g.Blocks(l)) < least {
				u.Declined(header, "small", pass.Text("it has too few blocks"))
			} else if u.Allow(header, "marked") {
				u.F.SetMetadata(u.F.Last(header), "large", ir.Tuple())
				u.Changed(header, "marked", pass.Text("marked its header"))
			}
		}
		return nil
	}}
}

// The guide to writing a pass shows this one.
func ExampleEntry() {
	table := []passes.Entry{
		{New: markLargeLoops, Summary: "mark the loops that have many blocks"},
	}
	m, err := irtext.Parse("spin.ll", "define void @f() {\n  br label %spin\nspin:\n  br label %spin\n}")
	if err != nil || m.Load() != nil {
		log.Fatal(err)
	}
	for _, given := range []map[string]any{nil, {"blocks": 1}, {"bocks": 1}} {
		options := &passes.Options{Given: given}
		p := table[0].New(options)
		if err = options.Err(); err == nil {
			err = p.Run(&pass.Unit{Ctx: context.Background(), F: m.Funcs[0], Remarks: func(r pass.Remark) { fmt.Print(r.Code, " ") }})
		}
		fmt.Println(err)
	}
	// Output:
	// small <nil>
	// marked <nil>
	// there is no option bocks
}

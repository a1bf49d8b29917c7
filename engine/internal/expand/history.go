package expand

import "scevscript/engine/internal/ir"

// history records what has happened to instructions since the analysis.
type history struct {
	start, seen ir.Checkpoint
	marks       []mark // by value
}

type mark uint8

const (
	// changed: it has other operands or fewer flags. Where it used to be poison it need not equal its expression.
	changed mark = 1 << iota
	// stripped: a commit took its flags, and nothing else has changed.
	stripped
)

func (h *history) has(v ir.Value, m mark) bool { return int(v) < len(h.marks) && h.marks[v]&m != 0 }

func (h *history) mark(v ir.Value, m mark) {
	h.marks = grown(h.marks, int(v)+1)
	h.marks[v] |= m
}

// catchUp reads the journal for the edits made since the last request.
func (x *Expander) catchUp() {
	h := &x.history
	if now := x.f.Checkpoint(); now != h.seen {
		visit := func(v ir.Value) {
			if x.g.Position(v) != 0 {
				h.mark(v, changed)
			}
		}
		if !x.f.VisitChanges(h.seen, visit) {
			x.f.VisitChanges(h.start, visit)
		}
		h.seen = now
	}
}

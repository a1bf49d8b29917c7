package pass

import (
	"slices"

	"scevscript/engine/internal/ir"
)

// A Remark says what a pass did to a loop or a function, or why it did nothing.
type Remark struct {
	Pass     string // filled in by the driver
	Function string
	Loop     string // the header's name; "" for the function as a whole
	Location string // in the source, or ""
	Changed  bool
	Code     string // short and stable, such as "no-preheader"
	Message  string
}

// Changed records a transformation of the loop with the given header, or with
// none of the whole function. It calls message at once, or not at all if nobody
// listens; the header must not have been erased yet.
func (u *Unit) Changed(header ir.Block, code string, message func() string) {
	if u.Remarks != nil {
		u.Remarks(u.remark(header, true, code, message()))
	}
}

// Declined records why a loop was left alone, on the terms of Changed.
func (u *Unit) Declined(header ir.Block, code string, message func() string) {
	if u.Remarks != nil {
		u.Remarks(u.remark(header, false, code, message()))
	}
}

// Allow must be asked just before each transformation that could be left out
// by itself. It refuses once a bisection's limit is reached.
func (u *Unit) Allow(header ir.Block, code string) bool {
	return u.Gate == nil || u.Gate(u.remark(header, true, code, ""))
}

// Text is the message of a remark that needs no formatting.
func Text(message string) func() string { return func() string { return message } }

func (u *Unit) remark(header ir.Block, changed bool, code, message string) Remark {
	f := u.F
	r := Remark{Function: f.Global.Name, Changed: changed, Code: code, Message: message}
	if header == 0 {
		r.Location = f.Module.LocationOf(f.Global.Subprogram).String()
	} else {
		r.Loop, r.Location = f.BlockName(header), loopLocation(f, header).String()
	}
	return r
}

// loopLocation asks for no graph, because remarks are made between edits.
func loopLocation(f *ir.Func, header ir.Block) ir.Location {
	preds := slices.Clone(f.Preds(header))
	slices.Reverse(preds) // a latch usually comes last
	return f.LoopLocation(header, preds)
}

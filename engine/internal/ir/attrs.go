package ir

import "scevscript/engine/internal/apint"

// Attr is a set of the attributes without arguments that the engine interprets.
type Attr uint32

// The attributes. Memory attributes, in their old and new spellings, become the four that start
// with NoRead; on a parameter those speak of accesses through that pointer.
const (
	NoRead Attr = 1 << iota
	NoWrite
	ArgMemOnly
	InaccessibleMemOnly
	NoUnwind
	WillReturn
	NoReturn
	NoSync
	NoFree
	Speculatable
	Convergent
	NoDuplicate
	ReturnsTwice
	MustProgress
	OptNone
	OptSize
	MinSize
	NullPointerIsValid
	NoBuiltin
	StrictFP
	PresplitCoroutine
	NoUndef
	NonNull
	NoAlias
	Returned
	ImmArg
	SignExt
	ZeroExt
	NoCapture
	WritesArgMemOnly // besides errno and inaccessible memory; it may read more
	Sanitized        // its accesses will be checked, so one that the source does not make may be reported
)

// Attrs are the attributes of a function, a call, a parameter or a result. They are shared and never
// change. No function of this package returns a nil *Attrs.
type Attrs struct {
	Text            string // as written, with groups as #N
	Set             Attr
	Align           uint64 // 0 if not given
	Dereferenceable uint64
	ByVal           Type      // the type that is copied, if byval
	Range           *Interval // range(...)
	VScaleMin       uint64    // 0 if not given
	VScaleMax       uint64    // 0 if unbounded
	Strings         map[string]string
}

// Interval holds the values from Lo up to but not including Hi, wrapping round if need be. Both are
// reduced as signed.
type Interval struct {
	Lo, Hi apint.Int
}

// noAttrs stands in for a missing list. It is never written.
var noAttrs Attrs

// Has reports whether all of want are present.
func (a *Attrs) Has(want Attr) bool { return a.Set&want == want }

// Signature holds the attributes and calling convention of a function or of one call.
type Signature struct {
	Conv   string // the calling convention as written, or ""
	Fn     *Attrs // each of these may be nil; the methods below stand in for that
	Result *Attrs
	Params []*Attrs
}

// FnAttrs returns the function attributes.
func (s *Signature) FnAttrs() *Attrs { return orNoAttrs(s.Fn) }

// ResultAttrs returns the attributes of the result.
func (s *Signature) ResultAttrs() *Attrs { return orNoAttrs(s.Result) }

// ParamAttrs returns the attributes of parameter or argument i.
func (s *Signature) ParamAttrs(i int) *Attrs {
	if i >= len(s.Params) {
		return &noAttrs
	}
	return orNoAttrs(s.Params[i])
}

func orNoAttrs(a *Attrs) *Attrs {
	if a == nil {
		return &noAttrs
	}
	return a
}

// merged returns what a call site and its callee promise together.
func merged(site, callee *Attrs) *Attrs {
	if site.Text == "" {
		return callee
	}
	if callee.Text == "" || callee == site {
		return site
	}
	both := *site
	both.Set |= callee.Set
	both.Align = max(both.Align, callee.Align)
	both.Dereferenceable = max(both.Dereferenceable, callee.Dereferenceable)
	if both.Range == nil {
		both.Range = callee.Range
	}
	if both.ByVal == 0 {
		both.ByVal = callee.ByVal
	}
	return &both
}

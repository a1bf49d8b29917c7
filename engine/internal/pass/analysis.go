package pass

import "scevscript/engine/internal/scev"

// Analysis returns the completed analysis of the function as it is now. Like Graph, it is computed again after any edit.
func (u *Unit) Analysis() (*scev.Analysis, error) {
	a, err := scev.Analyze(u.Ctx, u.F, u.Graph(), scev.Options{})
	if err == nil {
		a.Complete()
	}
	return a, err
}

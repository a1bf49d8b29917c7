package pass

import "scevscript/engine/internal/scev"

// Analysis returns the completed analysis of the function as it is now. Like
// Graph, it is computed again after any edit. It never outlives the pass.
func (u *Unit) Analysis() (*scev.Analysis, error) {
	if g := u.Graph(); u.analysis == nil || u.analysis.G != g {
		a, err := scev.Analyze(u.Ctx, u.F, g, scev.Options{})
		if err != nil {
			return nil, err
		}
		a.Complete()
		u.analysis = a
	}
	return u.analysis, nil
}

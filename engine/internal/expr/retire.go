package expr

import "sort"

// A retirement says that the nodes below an id are retired if they depend on a block at or after an index.
type retirement struct {
	from  int32
	below Expr
}

// Retire takes out of use every node that depends on a block at or after an index in the graph's order, since an edit
// there may have moved its leaves. Such a node stays readable, so that it can be imported, but building it again gives a
// new one. Whatever side tables say of it thus goes with it.
func (x *Arena) Retire(from int) {
	for n := len(x.retirements); n > 0 && int(x.retirements[n-1].from) >= from; n-- {
		x.retirements = x.retirements[:n-1]
	}
	x.retirements = append(x.retirements, retirement{int32(from), Expr(len(x.nodes))})
}

func (x *Arena) retired(e Expr) bool {
	if len(x.retirements) == 0 {
		return false
	}
	reach := x.Reach(e)
	i := sort.Search(len(x.retirements), func(i int) bool { return int(x.retirements[i].from) > reach })
	return i > 0 && e < x.retirements[i-1].below
}

// Reach returns the index in the graph's order of the last block whose analysis says something about e, or -1.
func (x *Arena) Reach(e Expr) int { return int(x.nodes[e].reach) - 1 }

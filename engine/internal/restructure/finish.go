package restructure

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/loopform"
	"scevscript/engine/internal/ssa"
)

// Finish removes the blocks that can no longer be reached, and restores SSA and LCSSA form. It fails
// if some use can be reached without a definition.
func (e *Editor) Finish() error {
	f := e.f
	g := flow.Analyze(f)
	e.forgetBypassedLoops(g)
	e.dropStaleLoopMetadata(g)
	e.repointOrphans(g)
	loopform.RemoveUnreachable(f, g)
	for _, root := range e.variables {
		if err := e.repair(g, root); err != nil {
			return err
		}
	}
	if err := e.checkDominance(g); err != nil {
		return err
	}
	assignments := slices.DeleteFunc(slices.Collect(maps.Keys(e.assignments)), f.Erased)
	slices.SortFunc(assignments, f.Compare)
	for _, v := range assignments {
		f.ReplaceUses(v, f.Arg(v, 0))
		f.Erase(v)
	}
	loopform.DeleteDead(f, e.unused...)
	loopform.LCSSA(f, g)
	return nil
}

// survivors returns the definitions of a variable that can still run.
func (e *Editor) survivors(g *flow.Graph, root ir.Value) []ir.Value {
	return slices.DeleteFunc(append([]ir.Value{root}, e.definitions[root]...), func(v ir.Value) bool { return !g.Reachable(e.f.BlockOf(v)) })
}

// repointOrphans makes the uses of a definition that is about to go name another of its variable.
func (e *Editor) repointOrphans(g *flow.Graph) {
	for _, root := range e.variables {
		left := e.survivors(g, root)
		for _, v := range append([]ir.Value{root}, e.definitions[root]...) {
			if len(left) > 0 && !g.Reachable(e.f.BlockOf(v)) {
				for use := range e.f.Uses(v) {
					e.f.SetArg(use.User, use.Index, left[0])
				}
			}
		}
	}
}

func (e *Editor) repair(g *flow.Graph, root ir.Value) error {
	definitions := e.survivors(g, root)
	if len(definitions) == 0 {
		return nil
	}
	stem, _, _ := strings.Cut(e.f.Hint(root, "now"), ".now") // repeated edits do not repeat the suffix
	if use, ok := ssa.Repair(e.f, g, definitions, stem+".now"); !ok {
		return e.blame(g, use)
	}
	return nil
}

func (e *Editor) checkDominance(g *flow.Graph) error {
	for v := range e.f.AllInstrs() {
		for i, arg := range e.f.Args(v) {
			if use := (ir.Use{User: v, Index: i}); e.f.Erased(arg) || !g.DominatesUse(e.f, arg, use) {
				return e.blame(g, use)
			}
		}
	}
	return nil
}

// forgetBypassedLoops keeps a debugger from showing old values for the variables of a loop that is gone.
func (e *Editor) forgetBypassedLoops(g *flow.Graph) {
	stands := map[ir.Block]bool{}
	for b, origin := range e.origins {
		stands[origin] = stands[origin] || g.Reachable(b)
	}
	for _, cut := range e.cuts {
		if g.Reachable(cut.From) && e.start.IsHeader(cut.To) && !g.Reachable(cut.To) && !stands[cut.To] {
			loopform.ForgetVariables(e.f, e.start.Blocks(e.start.LoopOf(cut.To)), e.f.Last(cut.From))
		}
	}
}

// dropStaleLoopMetadata takes a loop's promises from the branches that no longer close it or a copy of it.
func (e *Editor) dropStaleLoopMetadata(g *flow.Graph) {
	for _, b := range e.touched {
		last := e.f.Last(b)
		closes := func(to ir.Block) bool { return g.Dominates(to, b) && (e.marked[last] || e.wasBackedge(b, to)) }
		if !slices.ContainsFunc(e.f.Succs(b), closes) {
			e.f.SetMetadata(last, loopMetadata, "")
		}
	}
}

// history says which step made which edges and instructions.
type history struct {
	edges        []addedEdge
	instructions map[ir.Value]string
}

type addedEdge struct {
	to   ir.Block
	step string
}

// Placed notes that the current step made or moved v, or gave it an operand.
func (e *Editor) Placed(v ir.Value) {
	if e.history.instructions == nil {
		e.history.instructions = map[ir.Value]string{}
	}
	e.history.instructions[v] = e.Step
}

// blame lays a use without a definition at the step that placed one of the two, or else at the last
// that led an edge towards the use.
func (e *Editor) blame(g *flow.Graph, use ir.Use) error {
	f := e.f
	def := f.Arg(use.User, use.Index)
	step := e.history.instructions[use.User]
	if step == "" {
		step = e.history.instructions[def]
	}
	for _, edge := range slices.Backward(e.history.edges) {
		if step == "" && g.Dominates(edge.to, f.UseBlock(use)) {
			step = edge.step
		}
	}
	if step != "" {
		step += ": "
	}
	return fmt.Errorf("%safter this edit, `%s` can be reached without passing the definition of %s", step, irtext.Instruction(f, use.User), f.Ref(def))
}

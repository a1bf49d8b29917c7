package memory

import (
	"slices"
	"strings"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// scopesExclude reports whether !alias.scope and !noalias keep two instructions apart: in some domain, every scope that
// one is in is a scope that the other stays out of.
func (m *Function) scopesExclude(a, b ir.Value, across flow.Loop) bool {
	if !strings.Contains(m.f.AttachmentText(a), "alias") || !strings.Contains(m.f.AttachmentText(b), "alias") {
		return false
	}
	common := m.g.CommonLoop(m.g.LoopOfValue(a), m.g.LoopOfValue(b))
	return m.staysOut(a, b, common, across) || m.staysOut(b, a, common, across)
}

func (m *Function) staysOut(inside, outside ir.Value, common, across flow.Loop) bool {
	in, out := m.scopeList(m.f.Metadata(inside, "alias.scope")), m.scopeList(m.f.Metadata(outside, "noalias"))
	return slices.ContainsFunc(in, func(s scope) bool {
		return !slices.ContainsFunc(in, func(t scope) bool {
			return t.domain == s.domain && (!slices.Contains(out, t) || !m.lasts(t, common, across))
		})
	})
}

// lasts reports whether two accesses in the loop common see the same instance of a scope. Each run of its declaration
// begins a new one, so one that is declared in a loop says nothing from one iteration to the next.
func (m *Function) lasts(s scope, common, across flow.Loop) bool {
	return !slices.ContainsFunc(m.scopeDeclarations()[s.id], func(b ir.Block) bool {
		l := m.g.LoopOf(b)
		return m.g.OnCycle(b) || l != flow.NoLoop && (!m.g.Contains(l, common) || across != oneIteration && m.g.Contains(across, l))
	})
}

type scope struct{ id, domain ir.Metadata }

func (m *Function) scopeList(list ir.Metadata) []scope {
	scopes, known := m.scopeLists[list]
	if known || list == "" {
		return scopes
	}
	for id := range m.f.Module.Node(list).Operands() {
		fields := slices.Collect(m.f.Module.Node(id).Operands())
		if len(fields) < 2 {
			scopes = nil
			break
		}
		scopes = append(scopes, scope{id, fields[1]})
	}
	if m.scopeLists == nil {
		m.scopeLists = map[ir.Metadata][]scope{}
	}
	m.scopeLists[list] = scopes
	return scopes
}

func (m *Function) scopeDeclarations() map[ir.Metadata][]ir.Block {
	if m.declarations != nil {
		return m.declarations
	}
	m.declarations = map[ir.Metadata][]ir.Block{}
	for v := range m.f.AllInstrs() {
		if m.f.Intrinsic(v) == ir.NoAliasScopeDecl && len(m.f.CallArgs(v)) == 1 {
			list := strings.TrimSpace(strings.TrimPrefix(m.f.Literal(m.f.Arg(v, 0)), "metadata"))
			for _, s := range m.scopeList(ir.Metadata(list)) {
				m.declarations[s.id] = append(m.declarations[s.id], m.f.BlockOf(v))
			}
		}
	}
	return m.declarations
}

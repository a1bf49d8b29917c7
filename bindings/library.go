package bindings

// newRegistry declares everything that scripts can name, in the order of the reference.
func newRegistry(h *Host) *registry {
	r := emptyRegistry(h)
	for _, declare := range []func(*registry){
		declareGlobals,

		// IR and its analysis.
		declareIR,
		declareModule,
		declareFunction,
		declareBlock,
		declareValue,
		declareLoop,
		declareFrames,
		declareCounts,
		declareMemory,
		declareExpr,
		declareSCEV,
		declareAssumptions,
		declareEdits,
		declareBuilding,
		declareEditor,

		// Expansion.
		declareExpander,
		declareMeasurements,

		// Passes.
		declarePasses,
		declareNamedPasses,
		declareLICM,
		declareIndVars,
		declarePrefetch,

		// Strength reduction and targets.
		declareReduction,
		declareTargets,

		// Running and proving.
		declareRunning,
		declareClaims,
		declareEquivalence,
		declareAudit,

		// Loop nests.
		declareNests,
		declareConditions,
		declarePageTools,

		// The script's surroundings.
		declareFlags,
		declareFormat,
		declareProgress,
		declareFiles,
		declareIdentifiers,
		declareScratch,
		declareObjectCode,
		declareTools,
		declareProfiles,
		declareProcess,
	} {
		declare(r)
	}
	return r
}

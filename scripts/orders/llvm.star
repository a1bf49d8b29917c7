"""Rank solutions part by part, as LLVM's x86 back end does, so that setup only breaks ties."""

# The search finds the solutions to rank, so it too must care little for setup.
weights = {"setup": 0.01, "registers": 0.1}

def rank(solution):
    cost = solution.cost
    return (cost.instructions + cost.spills, cost.registers, cost.variables, cost.multiplies, cost.indexed, cost.setup)

"""Hold as few registers as can be, whatever that costs in instructions."""

weights = {"registers": 100}

def rank(solution):
    return (solution.cost.registers, solution.cost.total)

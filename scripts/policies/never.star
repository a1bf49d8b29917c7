"""Leave every step at its use."""

def hoist(step, positions):
    return positions[-1]

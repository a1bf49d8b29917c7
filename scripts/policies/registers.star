"""Hoist only out of loops that have a register to spare for the result."""

def hoist(step, positions):
    for position in positions:
        if position.pressure < position.registers:
            return position
    return positions[-1]

"""Hoist every step as far as is legal. This is the default."""

def hoist(step, positions):
    return positions[0]

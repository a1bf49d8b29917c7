"""Put each step in the block that runs least often; among equals, nearest to its use."""

def hoist(step, positions):
    return min(reversed(positions), key = lambda position: position.frequency)

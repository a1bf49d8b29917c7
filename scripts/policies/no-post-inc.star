"""Hoist as far as is legal, except for a use that comes after its loop's increment."""

def hoist(step, positions):
    return positions[-1] if step.post_inc else positions[0]

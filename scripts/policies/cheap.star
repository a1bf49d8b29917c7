"""Hoist only the steps that cost one instruction or less, so that little is wasted if the use never runs."""

def hoist(step, positions):
    return positions[0] if step.cost <= 1 else positions[-1]

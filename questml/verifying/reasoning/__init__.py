"""Reasoning about all positions at once, where they are too many to count. `prover` is the way in.

`intervals` and `invariants` find what always holds at each step. `jump_loops` shows that turns end, and `progress` that
an ending stays within reach. `unrolling` looks for ways, which `replaying` plays in the engine.
"""

"""Reasoning about all positions at once, where they are too many to count.

`building` turns the core into a `system` of steps, each a few formulas. `intervals` and `invariants` find what always
holds at each step, `progress` shows that an ending stays within reach, and `unrolling` looks for ways, which
`replaying` plays in the engine. `prover` is the way in.
"""

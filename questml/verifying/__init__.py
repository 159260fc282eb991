"""Covering every way through a quest. `proving.verify` and `solving.solve` are the ways in.

Before the search, reading the quest tells what can matter where: `spans` (what values can be), `uses` (what is asked
of them, as `facts`) and `liveness` (which questions still lie ahead). `slicing` drops the steps that cannot matter.

`search` then goes through positions that hold nothing else, each packed into one number (`packing`, `memory`). It asks
`stepping` what a move does. That remembers, or asks `turns`, which plays the move in a `version` for each fall of the
dice. `traps` and `odds` work on the `graph` that the search leaves.
"""

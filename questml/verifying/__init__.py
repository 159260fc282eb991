"""Covering every way through a quest. `proving.verify` and `solving.solve` are the ways in.

Before the search, reading the quest tells what can matter where: `spans` (what values can be), `uses` (what is asked
of them) and `liveness` (which questions still lie ahead). `search` then goes through positions that hold nothing else,
each packed into one number, and `traps` and `odds` work on the graph that it leaves.
"""

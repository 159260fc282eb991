"""Covering every way through a quest. `proving.verify` and `solving.solve` are the ways in.

`reduction` reads the quest for what can matter where. `search` goes through positions that hold nothing else, and
leaves their graph, on which `traps` and `odds` work. The outcome is a `verdict`.
"""

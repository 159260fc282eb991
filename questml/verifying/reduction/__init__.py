"""What can matter where, read from the quest before a search.

`dependencies` turns expressions into `facts`, `liveness` tells which of those still lie ahead of each station, and
`slicing` drops the steps that bear on none.
"""

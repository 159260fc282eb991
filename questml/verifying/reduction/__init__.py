"""What can matter where, read from the quest before a search.

`dependencies` turns expressions into `facts`, `liveness` tells which of those still lie ahead of each block, and
`slicing` drops the operations that bear on none.
"""

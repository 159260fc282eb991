"""What a quest means: a flow graph of a few operations, to which the authored tree is lowered."""

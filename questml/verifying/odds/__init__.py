"""The chance of each ending, from the graph of a complete search."""

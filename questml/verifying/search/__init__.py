"""Going through every position that differs in something that matters.

`breadth_first` holds each position as one number (`packing`, `memory`), and asks `stepping` what a move does. That
remembers, or asks `turns`, which plays the move in a `version` of the quest for each fall of the dice.
"""

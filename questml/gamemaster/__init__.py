"""Game-master, Guilherme Affonso's language in which a program is the record of a card duel.

A line goes from `interpreter` through `words` to `cards`, `actions` or `queries`. Actions change the `game` through
`effects`, and every change passes the `journal`, which is what takes back a refused move.
"""

"""A quest as a picture: `chart` says what is on it, `layout` where, and `svg`, `dot` and `webpage` write it."""

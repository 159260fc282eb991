"""A quest as one HTML file. Python writes it as data, which `engine/` plays and `player/` shows."""

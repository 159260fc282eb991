"""How rules and walks write things down: their lines, their conditions, and what a player sees of a scene."""

"""Guesses, read from a quest's checks, at what to type and what must hold for a step to run."""

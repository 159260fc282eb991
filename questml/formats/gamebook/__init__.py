"""Gamebooks: numbered events with lettered choices."""

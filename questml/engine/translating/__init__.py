"""Play in a translation. Only a game that has one imports this, so that all others start as fast as they can."""

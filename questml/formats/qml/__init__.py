"""QML: the XML form of a quest."""

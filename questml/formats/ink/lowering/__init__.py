"""From the tree of a story to steps, which flow as in ink and have their names and expressions in QML."""

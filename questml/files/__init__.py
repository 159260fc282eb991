"""Reading and writing files, which of them belong to a quest, and the root that a quest may not leave."""

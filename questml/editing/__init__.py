"""What an editor asks about a quest, and renaming. Places are offsets into a file's `Source`."""

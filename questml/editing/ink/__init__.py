"""What an editor asks about ink, whose names have rules of their own and are changed when a story is read."""

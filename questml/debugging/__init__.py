"""What the terminal and the preview share for authors: a game that survives edits, and what a turn did."""

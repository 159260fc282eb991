"""The player: on a full screen, line by line, and what both share. Only `screen/` needs prompt_toolkit."""

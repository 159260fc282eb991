"""The one interpreter. Playing, testing and proving all go through `turn.Engine`."""

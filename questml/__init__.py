"""Play, convert, test and prove branching stories."""

__version__ = "0.1.0"

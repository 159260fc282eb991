"""The full-screen player. Pages are drawn as rows of styled pieces, which `frame` shows with prompt_toolkit."""

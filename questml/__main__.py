"""`python -m questml`."""

from questml.cli import program

if __name__ == "__main__":
    program()

"""What variables and expressions can come to, in any order of play."""

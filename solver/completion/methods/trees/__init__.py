"""Completion by an exhaustive search, for grids with few blanks to a line."""

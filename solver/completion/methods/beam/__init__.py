"""Completion by a beam search, for grids with a few blanks to a line."""

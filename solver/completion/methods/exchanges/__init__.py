"""Completion by exchanges of values, for grids with many blanks to a line."""

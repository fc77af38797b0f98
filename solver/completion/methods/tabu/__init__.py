"""Completion by a tabu search, for grids whose cells lie on many lines."""

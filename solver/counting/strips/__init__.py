"""Counting the grids of one width at every number of rows, as walks from strip to strip."""

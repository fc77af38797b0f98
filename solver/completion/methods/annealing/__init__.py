"""Completion by annealing, for any figure with linear rules."""

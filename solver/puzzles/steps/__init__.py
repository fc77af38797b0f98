"""Filling a figure as a person would, easiest step first."""

"""Parsing what a user types: arithmetic, rules and lists of values."""

"""Worked steps, the grades that they give, and the making of puzzles."""

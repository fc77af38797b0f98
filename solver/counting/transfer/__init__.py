"""Counting without visiting, by merging the partial solutions that have the same future."""

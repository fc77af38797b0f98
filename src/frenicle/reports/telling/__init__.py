"""The words of a worked solution."""

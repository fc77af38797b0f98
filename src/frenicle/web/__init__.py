"""The page of `frenicle serve`. Its routes are not public."""

"""Results as files and text, the same for the command and for `frenicle.write`."""

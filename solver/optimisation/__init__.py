"""The completion that makes an expression least or greatest."""

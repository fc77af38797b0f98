"""The one way down from a problem to integers: rows, the measure S, and conditions."""

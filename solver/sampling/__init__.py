"""Drawing squares at random, each with exactly the same chance."""

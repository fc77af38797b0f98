"""Running users' functions and programs, and having CP-SAT confirm the squares that they make."""

"""Turns probabilities into what the writer sees: the word list and ghost text."""

"""Combines the sources' evidence into a probability for each next token."""

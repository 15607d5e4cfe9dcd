"""Turns the text of a file into tokens: prose finders, the tokeniser, and casing."""

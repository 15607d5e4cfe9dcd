"""The sources of evidence for the next token."""

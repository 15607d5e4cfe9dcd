"""Personal memory: what the user types, kept as short n-gram counts for use in other projects."""

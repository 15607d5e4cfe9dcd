"""A model's folder: its manifest, vocabulary, language, n-gram and gate."""

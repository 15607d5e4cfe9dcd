"""Makes a model folder from text."""

"""The last stage: fits the gate and the classifier on held-out text."""

"""A larger model as a source: the text that it reads, the thread that runs it, and its probabilities for words."""

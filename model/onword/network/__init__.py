"""The neural network: one description of it, and the runtimes that build from that."""

"""The first stage of training: from input files to a vocabulary and a corpus of token ids."""

"""Follows an editing session, and answers through `Predictor`."""

"""The stage that trains the LSTM."""

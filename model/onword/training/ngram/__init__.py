"""The stage that counts and smooths the n-gram model."""

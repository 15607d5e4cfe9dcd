"""The front ends of Onword: language server and command line."""

"""Starts the real servers that the end-to-end tests and the benchmarks talk to."""

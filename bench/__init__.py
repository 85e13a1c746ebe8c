"""Measures Sediment against its targets, and beside Rerun's server. Linux only."""

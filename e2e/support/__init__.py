"""Clients, recordings and comparisons that the tests share."""

"""Readers for the three kinds of source. Each gives a `Session`."""

"""The panels of a graph."""

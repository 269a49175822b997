"""Editing and looking at a graph."""

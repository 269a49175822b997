"""Walkers that do not plan."""

"""Checks a route, or a search of your own, against the truth."""

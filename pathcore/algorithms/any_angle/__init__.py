"""Searches whose routes run straight between any two points that see each other."""

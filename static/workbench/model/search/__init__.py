"""Asking the worker for searches, and replaying its answers."""

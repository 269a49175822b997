"""The Code view: an algorithm's source, stepping through it, and the user's own searches."""

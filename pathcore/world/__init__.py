"""The map and the rules for moving on it. Nothing here knows about searching."""

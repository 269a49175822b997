"""The open scene, its undo history and its saved copies."""

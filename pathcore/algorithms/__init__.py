"""The algorithms in their textbook forms, a module each."""

"""What chooses a search and shows its figures, its steps and its rivals."""

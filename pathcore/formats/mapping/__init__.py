"""What a reader found in a file, and how the file and the user's mapping settle each cell."""

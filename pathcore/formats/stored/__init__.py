"""What links and scene files are made of."""

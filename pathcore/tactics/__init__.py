"""What a game asks beyond one path: ranges, guards and walking."""

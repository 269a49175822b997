"""Units, their ranges and the crowd."""

"""Many units at once, keeping out of each other's way."""

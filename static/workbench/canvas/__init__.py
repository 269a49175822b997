"""Drawing the map, and pointing at it."""

"""The tools that change a map, and the camera that they point through."""

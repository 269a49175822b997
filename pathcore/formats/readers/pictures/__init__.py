"""Pictures as maps: drawings, masks and the occupancy maps of robots."""

"""Lines, outlines and polygons, and what can be seen along them."""

"""Pictures of maps and of searches on them, as SVG and GIF."""

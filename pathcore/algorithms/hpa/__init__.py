"""Hierarchical pathfinding. Start reading at `phases.py`."""

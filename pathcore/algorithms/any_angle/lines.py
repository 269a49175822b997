"""Moved to core/lines.py."""

from pathcore.core.lines import found_through, sight_checker

__all__ = ["found_through", "sight_checker"]

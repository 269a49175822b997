"""Editing and looking at a map of cells."""

from workbench.model.editing import sending  # noqa: F401 (it registers how a map is pickled)

"""The old name."""

from workbench.model.search.shown import ShownSearch

Outcome = ShownSearch

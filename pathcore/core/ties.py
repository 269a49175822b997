"""The rule for which of two nodes with the same priority goes first."""

from typing import Any

TIES = ("last", "first", "name")


def name_order(node: Any) -> tuple[Any, ...]:
    """A key that sorts numbers by size, then text by the alphabet, then tuples part by part."""
    if isinstance(node, int | float):
        return 0, node
    if isinstance(node, tuple):
        return 2, *map(name_order, node)
    return 1, str(node).casefold(), str(node)


def rounded(priority: Any) -> Any:
    """To 12 digits, so that 0.1 + 0.2 ties with 0.3, as it does on paper."""
    return float(f"{priority:.12g}") if isinstance(priority, float) else priority

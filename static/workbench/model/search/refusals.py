"""Why there is no search, and what the user can do about it."""

from pathcore import ALGORITHMS, Scene
from workbench.model.notice import Notice


def refusal_notice(scene: Scene, algorithm: str, refusal: str) -> Notice:
    """Why there is no search, in the page's own terms, with a button that mends it."""
    entry = ALGORITHMS[algorithm]
    marked = scene.blocked or scene.extra_costs or scene.guards
    text, remedy = refusal.partition(" Use ")[0], ("Use A*", "use_astar")
    if entry.name not in refusal:
        remedy = "Search again", "search_again"
    elif scene.grid.tiling not in ("square", *entry.rules):
        text = f"{entry.title} works on square cells only."
    elif (marked and "blocked" not in entry.options) or (scene.more_goals and not entry.many_goals):
        text = f"{entry.title} cannot allow for this scene's guards, marked cells or extra goals."
        remedy = "Remove them", "unmark"
    elif "cost the same" in refusal:
        text = f"{entry.title} needs all passable cells to cost the same, and this map mixes costs."
        remedy = "Turn all passable cells to ground", "flatten"
    else:
        text = text.replace(entry.name, entry.title, 1)
    return Notice(text, is_error=True, offer=(*remedy, ""), is_refusal=True)

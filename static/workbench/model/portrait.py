"""A picture of the open map, which static/first-picture.js shows while the page next starts."""

import json

from pathcore import InputError
from pathcore.api.drawing.picture import draw
from pathcore.api.drawing.request import Layer
from workbench.model.session import Session
from workbench.model.storage.document import LONGEST_PICTURED, decode

MOST_CELLS_UNNOTICED = 200 * 200  # a larger map would drop frames, so it waits for the user to go
MOST_CELLS = 1024 * 1024


def portrait(session: Session, link: str, is_dark: bool, is_leaving: bool) -> str | None:
    """As JSON. The map is taken from its link, so that a stroke under way is no part of it."""
    most_cells = MOST_CELLS if is_leaving else MOST_CELLS_UNNOTICED
    if session.scene.world.node_count > most_cells or len(link) > LONGEST_PICTURED:
        return None
    scene, searches = decode(link), session.searches
    shown = None if searches.solver.is_busy else session.panes[0].shown
    route: Layer = [] if shown is None or shown.result is None else shown.result
    try:
        picture = draw(scene, route, caption="", dark=is_dark)
    except InputError:  # a user's own search can give cells that are off the map
        picture = draw(scene, [], caption="", dark=is_dark)
    margin = picture.sheet.outline[0] - picture.sheet.view[0]
    return json.dumps({"svg": picture.to_svg(), "margin": margin})

"""The browser's entry: starts the workbench."""

import js
from pyodide.ffi import create_proxy


def draw_portrait(link: str, is_dark: bool, is_leaving: bool) -> str | None:
    from workbench.model.portrait import portrait  # imported late, for a quicker start

    return portrait(workbench.session, link, is_dark, is_leaving)


try:
    from workbench.app import Workbench

    js.pathcore.reach("imported")
    workbench = Workbench()
    js.pathcore.keepPictures(create_proxy(draw_portrait))
except Exception as error:
    js.pathcore.fail(repr(error))
    raise

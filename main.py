"""The browser's entry: starts the workbench."""

import js

try:
    from workbench.app import Workbench

    workbench = Workbench()
except Exception as error:
    js.pathcore.fail(repr(error))
    raise

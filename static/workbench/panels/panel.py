"""What every panel is given, and how one is loaded when it is first wanted."""

from importlib import import_module
from typing import TypeVar, cast, get_args

from workbench.canvas.stage import Stage
from workbench.dom import Events
from workbench.model.changes import Topic
from workbench.panels.dialog import Dialog


class Panel:
    world = ""  # the one kind of world that it is for, if it is not for all

    def __init__(self, panels: "Panels") -> None:
        self.panels, self.dialog = panels, panels.dialog
        self.stage, self.session = panels.stage, panels.stage.session

    def bind(self, events: Events) -> None:
        """Name the handlers of this panel's controls. Called once."""

    def refresh(self, changed: set[Topic]) -> None:
        """Bring the controls up to date with the topics that changed. At first, all have."""


P = TypeVar("P", bound=Panel)


class Panels:
    """The panels that have been wanted so far. The rest are not even imported.

    A control wakes one by naming its module: `data-click="editing.mapmaker:show_generate"`.
    """

    def __init__(self, stage: Stage, events: Events) -> None:
        self.stage, self.dialog, self._events = stage, Dialog(events), events
        self._loaded: dict[type[Panel], Panel] = {}
        self._shown: set[Panel] = set()
        events.load_module = self.load

    def get(self, kind: type[P]) -> P:
        if kind not in self._loaded:
            self._loaded[kind] = kind(self)
            self._loaded[kind].bind(self._events)
        return cast(P, self._loaded[kind])

    def load(self, name: str) -> None:
        """Every panel that the module `workbench.panels.<name>` defines."""
        module = import_module(f"workbench.panels.{name}")
        for kind in list(vars(module).values()):
            if (
                isinstance(kind, type)
                and issubclass(kind, Panel)
                and kind.__module__ == module.__name__
            ):
                self.get(kind)

    def refresh(self, changed: set[Topic]) -> None:
        for panel in list(self._loaded.values()):
            if panel.world not in ("", self.stage.view.name):
                self._shown.discard(panel)
            elif panel not in self._shown:
                self._shown.add(panel)
                panel.refresh(set(get_args(Topic)))
            elif changed:
                panel.refresh(changed)

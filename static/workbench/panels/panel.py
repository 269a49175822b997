"""What every panel is given."""

from workbench.canvas.stage import Stage
from workbench.dom import Events
from workbench.model.topics import Topic
from workbench.panels.dialog import Dialog


class Panel:
    def __init__(self, stage: Stage, events: Events, dialog: Dialog) -> None:
        self.stage, self.session, self.dialog = stage, stage.session, dialog
        self.bind(events)

    def bind(self, events: Events) -> None:
        """Name the handlers of this panel's controls. Called once."""

    def refresh(self, changed: set[Topic]) -> None:
        """Bring the controls up to date with the topics that changed."""

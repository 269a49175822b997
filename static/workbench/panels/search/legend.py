"""The key to the colours on the map."""

from workbench.canvas import legend
from workbench.dom import element, fill
from workbench.model.changes import Topic
from workbench.panels.panel import Panel


class Legend(Panel):
    _entries: dict[str, str] | None = None

    def refresh(self, changed: set[Topic]) -> None:
        if not changed & {"answer", "scene", "theme", "marks", "tool", "measures"}:
            return
        session, theme, shown = self.session, self.stage.theme, self.session.searches.active

        def gradient(stops: tuple[str, ...]) -> str:
            return f"linear-gradient(90deg, {', '.join(stop[:7] + 'a0' for stop in stops)})"

        entries = {"Route": theme.route}
        if session.code.is_open and session.code.checker.best_route:
            entries["The best route"] = theme.start
        if session.scene.mode != "tactics":
            entries["In the open list"] = theme.queued
        if shown and shown.replay:
            recording = shown.replay.recording
            if recording.is_backward.any():
                entries["Expanded from the goal"] = gradient(theme.expanded_backward)
            if not recording.is_backward.all():
                entries["Expanded (closed), first to last"] = (
                    theme.graph
                    if recording.is_sparse and not recording.numbering.has_cells
                    else gradient(theme.expanded)
                )
            if shown.result is not None and shown.result.stats.scanned:
                entries["Scanned"] = theme.queued + "48"
            entries |= {s.label.capitalize(): legend.swatch_of(s, theme) for s in recording.shapes}
        entries |= self.stage.view.legend(theme)
        if entries != self._entries:
            self._entries = entries
            items = [
                element("li", element("i", style=f"background:{paint}"), label)
                for label, paint in entries.items()
            ]
            fill("legend", items)

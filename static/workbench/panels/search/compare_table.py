"""The dialog with the table of every algorithm."""

import math
from typing import Any

from workbench.dom import Events, button, by_id, download, element, fill, hint, icon, row, set_text
from workbench.model.changes import Topic
from workbench.model.search import wording
from workbench.model.search.errors import worded
from workbench.model.search.table import Entry, Table
from workbench.panels.panel import Panel

COLUMNS: dict[str, tuple[str, Any]] = {
    "cost": ("Cost", wording.number),
    "gap_percent": ("Gap", wording.percent),
    "expanded": ("Expanded", "{:,}".format),
    "scanned": ("Scanned", "{:,}".format),
    "turns": ("Turns", "{:,}".format),
    "build_ms": ("Build", lambda ms: wording.duration(ms / 1000) if ms else wording.NOTHING),
    "query_ms": ("Query", lambda ms: wording.duration(ms / 1000)),
}
OF_CELLS = ("scanned", "turns")


class CompareTable(Panel):
    _table: Table

    def bind(self, events: Events) -> None:
        events.on(
            "click",
            show_table=self._show,
            sort=lambda control: self._table.sort(control.value),
            table_csv=lambda _: download("comparison.csv", self._table.to_csv(), "text/csv"),
        )

    def _show(self, _: Any) -> None:
        self._table = Table(self.session)
        label = element("span", "Export CSV")
        self.dialog.show(
            "Every algorithm on this scene",
            element("table", id="table", class_="sheet"),
            hint("", id="table-note"),
            row(
                button("table_csv", icon("export"), label, id="table-csv", class_="outlined"),
                class_="end",
            ),
            wide=True,
            on_close=self._table.close,
        )

    def refresh(self, changed: set[Topic]) -> None:
        if "table" not in changed or not by_id("table"):
            return
        table = self._table
        entries = [entry for entry in table.entries if entry.row.status != "refused" or entry.pane]
        largest = {
            name: max((getattr(entry.row, name) or 0 for entry in entries), default=0)
            for name in COLUMNS
            if name not in OF_CELLS or self.stage.view.name == "map"
        }
        heads = [self._head("algorithm", "Algorithm")]
        heads += [self._head(name, COLUMNS[name][0]) for name in largest]
        body = [
            element("tr", _title(entry), *(_figure(entry, name, largest[name]) for name in largest))
            for entry in entries
        ]
        fill("table", [element("thead", element("tr", *heads)), element("tbody", *body)])
        set_text("table-note", table.note)
        by_id("table-csv").disabled = table.rows_to_go > 0

    def _head(self, name: str, label: str) -> Any:
        order = "descending" if self._table.is_descending else "ascending"
        return element(
            "th",
            button("sort", label, value=name, id=f"sort-{name}"),
            scope="col",
            class_="number" * (name in COLUMNS),
            aria_sort=name == self._table.sorted_by and order,
        )


def _title(entry: Entry) -> Any:
    settings = wording.settings_of(entry.setup) if entry.pane else ""
    parts = [element("small", settings, class_="hint")] if settings else []
    return element("th", entry.title, *parts, scope="row", data_pane=entry.pane or None)


def _figure(entry: Entry, name: str, largest: float) -> Any:
    if (value := getattr(entry.row, name)) is None:
        status = entry.row.status.replace("-", " ")
        if entry.setup.program and status == "unreachable":  # which is only its claim
            status = "found none"
        text = status if name == "cost" else wording.NOTHING
        return element("td", text, class_="number", title=worded(entry.row.reason) or None)
    # By the square root, or one huge figure would flatten all the other bars.
    share = math.sqrt(max(value, 0) / (largest or 1))
    return element("td", COLUMNS[name][1](value), class_="number", style=f"--bar:{share:.0%}")

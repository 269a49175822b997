"""Compare mode: the panes' tabs and headings, and the table of every algorithm."""

import math
from typing import Any

from pathcore import ALGORITHMS
from pathcore.api.comparison import Row, to_csv
from workbench.canvas.stage import LABEL_HEIGHT
from workbench.dom import Events, button, by_id, download, element, fill, hint, icon, row, set_text
from workbench.model.search import wording
from workbench.model.search.panes import MAX_PANES
from workbench.model.topics import Topic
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


class Compare(Panel):
    def bind(self, events: Events) -> None:
        self._sorted_by, self._descending = "", False
        events.on(
            "click",
            pane=lambda control: self.session.panes.activate(int(control.value)),
            add_pane=lambda _: self.session.panes.add(),
            remove_pane=lambda _: self.session.panes.remove(),
            show_table=self._show_table,
            sort=self._sort,
            table_csv=lambda _: download("comparison.csv", to_csv(self._rows()), "text/csv"),
        )

    def refresh(self, changed: set[Topic]) -> None:
        session, panes = self.session, self.session.panes
        if "table" in changed and by_id("table"):
            self._fill_table()
        if "scene" in changed and session.scene.mode == "compare":
            tabs = [
                self._pane_button(index, "tab", wording.PANE_LETTERS[index])
                for index in range(len(panes))
            ]
            add = button(
                "add_pane",
                icon("plus"),
                id="add-pane",
                aria_label="Add a pane",
                title="Add a pane",
                disabled=len(panes) == MAX_PANES,
            )
            remove = button(
                "remove_pane",
                icon("clear"),
                id="remove-pane",
                aria_label="Remove this pane",
                title="Remove this pane",
                disabled=len(panes) <= 2,
            )
            fill("pane-tabs", [*tabs, add, remove])
        if changed & {"scene", "answer", "measures", "layout"}:
            fill("pane-labels", map(self._heading, range(len(panes)) if len(panes) > 1 else ()))

    def _pane_button(self, index: int, role: str, *children: Any, **attributes: object) -> Any:
        pressed = str(index == self.session.panes.active).lower()
        return button(
            "pane",
            *children,
            value=index,
            id=f"pane-{role}-{index}",
            aria_pressed=pressed,
            **attributes,
        )

    def _heading(self, index: int) -> Any:
        session, (x, y) = self.session, self.stage.origins[index]
        title, figures = wording.pane_heading(
            index, session.panes[index], session.searches.shown.get(index)
        )
        style = f"left:{x}px;top:{y - LABEL_HEIGHT}px;max-width:{self.stage.camera.width - 8}px"
        return self._pane_button(
            index, "label", element("b", title), element("span", figures), style=style, title=title
        )

    def _show_table(self, _: Any) -> None:
        self.dialog.show(
            "Every algorithm on this map",
            element("div", element("table", id="table", class_="sheet"), class_="scrolls"),
            hint("", id="table-note"),
            row(
                button(
                    "table_csv",
                    icon("export"),
                    element("span", "Export CSV"),
                    id="table-csv",
                    class_="outlined",
                ),
                class_="end",
            ),
            wide=True,
            on_close=self.session.searches.reroute,
        )
        self.session.searches.tabulate()

    def _sort(self, control: Any) -> None:
        self._descending = control.value == self._sorted_by and not self._descending
        self._sorted_by = control.value
        self.session.touch("table")

    def _rows(self) -> list[Row]:
        rows, column = self.session.searches.table, self._sorted_by
        if not column:
            return rows
        known = [entry for entry in rows if getattr(entry, column) is not None]
        known.sort(key=lambda entry: getattr(entry, column), reverse=self._descending)
        return known + [entry for entry in rows if getattr(entry, column) is None]

    def _fill_table(self) -> None:
        rows = [entry for entry in self._rows() if entry.status != "refused"]
        refused = [
            ALGORITHMS[r.algorithm].title
            for r in self.session.searches.table
            if r.status == "refused"
        ]
        order = "descending" if self._descending else "ascending"
        heads = [
            element(
                "th",
                button("sort", label, value=name, id=f"sort-{name}"),
                scope="col",
                class_="number" * (name in COLUMNS),
                aria_sort=name == self._sorted_by and order,
            )
            for name, label in {
                "algorithm": "Algorithm",
                **{n: c[0] for n, c in COLUMNS.items()},
            }.items()
        ]
        largest = {name: max((getattr(r, name) or 0 for r in rows), default=0) for name in COLUMNS}

        def cell(entry: Row, name: str) -> Any:
            if (value := getattr(entry, name)) is None:
                return element(
                    "td",
                    entry.status.replace("-", " ") if name == "cost" else wording.NOTHING,
                    class_="number",
                )
            # By the square root, or one huge figure would flatten all the other bars.
            share = math.sqrt(max(value, 0) / (largest[name] or 1))
            return element(
                "td", COLUMNS[name][1](value), class_="number", style=f"--bar:{share:.0%}"
            )

        body = [
            element(
                "tr",
                element("th", ALGORITHMS[entry.algorithm].title, scope="row"),
                *(cell(entry, name) for name in COLUMNS),
            )
            for entry in rows
        ]
        fill("table", [element("thead", element("tr", *heads)), element("tbody", *body)])
        left = len(ALGORITHMS) - len(self.session.searches.table)
        note = (
            "The gap is to the best path from cell to cell, which an any-angle path can beat. "
            "Times are of untraced runs that start with no tables."
        )
        note += f" These do not apply to this scene: {', '.join(refused)}." * bool(refused)
        set_text("table-note", f"Running… {left} to go." if left else note)

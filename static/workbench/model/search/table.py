"""Every algorithm on one map, as rows. A pane's row is that pane's search, options and all."""

import csv
import io
from typing import Any, NamedTuple

from pathcore import ALGORITHMS
from pathcore.api.comparison import METHOD_OPTIONS, Row, to_csv
from pathcore.api.compatibility import usable
from pathcore.core.step_table import as_spreadsheet_text
from pathcore.errors import Message
from workbench.model.search import wording
from workbench.model.search.errors import worded
from workbench.model.search.messages import Done, Program, Setup, Tabulate, algorithm_of
from workbench.model.search.panes import PANE_LETTERS
from workbench.model.search.solver import Job
from workbench.model.session import Session


class Entry(NamedTuple):
    pane: str  # its letter, if a pane runs it
    setup: Setup
    row: Row

    @property
    def title(self) -> str:
        return wording.title_of(self.setup)


class Table:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._planned = self._plan()
        self._rows: list[Row] = []
        self.error: Message | None = None
        self.sorted_by, self.is_descending = "", False
        session.searches.solver.add_errand("Comparing", Job(self._request, self._receive))
        session.touch("table")

    @property
    def rows_to_go(self) -> int:
        return len(self._planned) - len(self._rows)

    @property
    def entries(self) -> list[Entry]:
        """In the order asked for. Those with no figure in that column come last."""
        entries = [Entry(*plan, row) for plan, row in zip(self._planned, self._rows, strict=False)]
        if not self.sorted_by:
            return entries
        known = [entry for entry in entries if self._key(entry) is not None]
        known.sort(key=self._key, reverse=self.is_descending)
        return known + [entry for entry in entries if self._key(entry) is None]

    @property
    def note(self) -> str:
        if self.rows_to_go:
            return worded(self.error) if self.error else f"Running… {self.rows_to_go} to go."
        panes = self._session.panes
        settings = wording.settings_of(Setup(panes.current.method, panes.current.options))
        refused = [entry.title for entry in self.entries if entry.row.status == "refused"]
        return (
            "A row with a letter is that pane's search. The others have the options of pane "
            f"{PANE_LETTERS[panes.active]}{f' ({settings})' * bool(settings)}, if they take them. "
            + "The gap is to the best path by single steps, which an any-angle path can beat. "
            * any(entry.setup.algorithm.any_angle and entry.row.cost for entry in self.entries)
            + "Times are of untraced runs that start with no tables."
            + f" These do not apply to this scene: {', '.join(refused)}." * bool(refused)
        )

    def sort(self, column: str) -> None:
        self.is_descending = column == self.sorted_by and not self.is_descending
        self.sorted_by = column
        self._session.touch("table")

    def close(self) -> None:
        self._session.searches.solver.drop_errand("Comparing")

    def to_csv(self) -> str:
        """The library's columns, and then the pane and the options."""
        entries, text = self.entries, io.StringIO()
        head, *lines = csv.reader(io.StringIO(to_csv(entry.row for entry in entries)))
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow([*head, "pane", "options"])
        for entry, line in zip(entries, lines, strict=True):
            line[0] = entry.title if entry.setup.program else line[0]
            writer.writerow(
                map(as_spreadsheet_text, [*line, entry.pane, wording.settings_of(entry.setup)])
            )
        return text.getvalue()

    def _key(self, entry: Entry) -> Any:
        if self.sorted_by == "algorithm":
            return entry.title.casefold()
        return getattr(entry.row, self.sorted_by)

    def _plan(self) -> list[tuple[str, Setup]]:
        session = self._session
        panes = list(zip(PANE_LETTERS, session.panes.setups, strict=False))

        def others(method: str | Program, defaults: dict[str, Any]) -> Setup:
            """An option that changes the question stays, and is refused, if it is not taken."""
            entry, given = algorithm_of(method), session.panes.current.options
            asked = {k: v for k, v in given.items() if k not in (*entry.options, *METHOD_OPTIONS)}
            return Setup(method, defaults | usable(entry, session.scene.world, given) | asked)

        planned = [(letter, setup) for letter, setup in panes if setup.program]
        in_panes = [setup.program for _, setup in planned]
        planned += [
            ("", others(own.program, own.defaults))
            for own in session.code.already_run
            if own.program not in in_panes
        ]
        for name in ALGORITHMS:
            planned += [p for p in panes if p[1].method == name] or [("", others(name, {}))]
        return planned

    def _request(self) -> Tabulate:
        self._rows = []
        return Tabulate(self._session.scene, [setup for _, setup in self._planned])

    def _receive(self, _: Tabulate, reply: object) -> None:
        if isinstance(reply, Row):
            self._rows.append(reply)
        elif isinstance(reply, Done):
            self.error = reply.error
        self._session.touch("table")

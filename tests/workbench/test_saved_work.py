"""Two tabs on one store, used in any order: whatever was painted or named is still there.

Every stroke paints a cell of its own and every name is new, so each is a mark that can be followed.
"""

from functools import cache
from itertools import count

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from workbench.model.editing import remaking
from workbench.model.storage.map_store import MapStore

from pathcore.formats import link
from tests.workbench.bench import BrowserStorage, Tab, field

TABS = st.sampled_from([0, 1])
PLACES = st.integers(0, 5)
FREE_CELLS = [(x, y) for y in (0, 1, 3, 4) for x in (1, 7, 2, 6, 3, 5, 4)]


@cache
def marks_in(text):
    scene = link.decode(text)
    walls = {cell for cell in FREE_CELLS if scene.grid.contains(cell)}
    walls = {cell for cell in walls if scene.grid.terrain_at(cell) == "wall"}
    return frozenset(walls | set(scene.title.split()[:1]) - {"Untitled"})


def on_screen(tab):
    return marks_in(link.encode(tab.scene))


def saved_marks(maps):
    return set().union(*(marks_in(saved.text) for saved in maps.all()))


class TwoTabs(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.storage = BrowserStorage()
        self.tabs = [Tab(storage=self.storage) for _ in range(2)]
        self.free_cells, self.numbers = list(FREE_CELLS), count()
        self.owed = set()  # the marks that nobody has asked to lose
        self.painter, self.once_stored = {}, set()

    @rule(who=TABS)
    def stroke(self, who):
        tab = self.tabs[who]
        for cell in self.free_cells:
            if tab.scene.grid.contains(cell) and cell not in (tab.scene.start, tab.scene.goal):
                tab.drag(cell, tool="wall")
                self.free_cells.remove(cell)
                self.owed.add(cell)
                self.painter[cell] = tab
                break

    @rule(who=TABS)
    def name(self, who):
        tab, name = self.tabs[who], f"map{next(self.numbers)}"
        self.owed -= set(tab.scene.title.split()[:1])
        tab.session.document.change(title=name)
        self.owed.add(name)

    @rule(who=TABS, times=st.integers(1, 3))
    def undo(self, who, times):
        tab = self.tabs[who]
        for _ in range(times):
            before = on_screen(tab)
            tab.session.document.undo()
            gone = before - on_screen(tab)
            assert len(gone) <= 1, "one undo took back several strokes"
            assert all(self.painter.get(mark) is tab for mark in gone), "it took another's work"
            self.owed -= gone

    @rule(who=TABS)
    def redo(self, who):
        tab = self.tabs[who]
        before = on_screen(tab)
        tab.session.document.undo(is_redo=True)
        self.owed -= before - on_screen(tab)  # a crop, done again
        self.owed |= on_screen(tab) - before

    @rule(who=TABS, place=PLACES)
    def open_saved(self, who, place):
        tab = self.tabs[who]
        if maps := tab.document.maps.all():
            tab.session.document.open_saved(maps[place % len(maps)].id)

    @rule(who=TABS, keep=st.booleans())
    def open_another(self, who, keep):
        self.tabs[who].document.open(field(9 + next(self.numbers)))
        if keep:
            self.tabs[who].document.keep()

    @rule(who=TABS, width=st.sampled_from([4, 6]))
    def crop_a_link_from_someone(self, who, width):
        if self.free_cells:
            scene, document = field(), self.tabs[who].document
            scene.grid.paint(cell := self.free_cells.pop(), "wall")
            document.open(scene)
            remaking.resize(document, width, 5, "square")
            self.owed.add(cell)

    @rule(who=TABS, width=st.sampled_from([4, 6, 12]), is_hexagonal=st.booleans())
    def resize(self, who, width, is_hexagonal):
        remaking.resize(self.tabs[who].document, width, 5, "flat-odd" if is_hexagonal else "square")

    @rule(who=TABS)
    def clear(self, who):
        self.tabs[who].session.document.reshape(remaking.cleared(self.tabs[who].scene))

    @rule(who=TABS, algorithm=st.sampled_from(["bfs", "dijkstra"]))
    def choose_algorithm(self, who, algorithm):
        before = {saved.id for saved in self.tabs[who].document.maps.all()}
        self.tabs[who].session.panes.choose_algorithm(algorithm)
        assert {saved.id for saved in self.tabs[who].document.maps.all()} == before

    @rule(who=TABS, steps=st.sampled_from([-1, 1]))
    def back_or_forward(self, who, steps):
        self.tabs[who].go(steps)

    @rule(who=TABS)
    def reload(self, who):
        self.tabs[who].reload()

    @rule(who=TABS)
    def close_unless_asked_to_stay(self, who):
        if not self.tabs[who].document.has_unsaved_work:
            self.tabs[who] = Tab(storage=self.storage)

    @rule(who=TABS, place=PLACES)
    def delete(self, who, place):
        tab = self.tabs[who]
        if maps := tab.document.maps.all():
            doomed = maps[place % len(maps)]
            tab.session.document.delete(doomed.id)
            self.owed -= marks_in(doomed.text) - saved_marks(tab.document.maps)
            left = tab.document.maps.get(doomed.id)
            assert not left or left.revision != doomed.replaces, "an older revision came back"

    @rule()
    def fill_or_free_the_store(self):
        self.storage.is_full = not self.storage.is_full

    @invariant()
    def no_work_is_lost(self):
        """It is in the store for a new tab to find, or else in a tab that says it is unsaved."""
        found = saved_marks(MapStore(dict(self.storage)))
        for tab in self.tabs:
            if tab.document.has_unsaved_work:
                found |= saved_marks(tab.document.maps)
        assert self.owed <= found

    @invariant()
    def what_was_once_in_the_store_stays_there(self):
        stored = saved_marks(MapStore(dict(self.storage)))
        assert self.once_stored & self.owed <= stored
        self.once_stored = stored & self.owed


TestTwoTabs = TwoTabs.TestCase
TestTwoTabs.settings = settings(
    max_examples=40, stateful_step_count=40, derandomize=True, deadline=None, database=None
)

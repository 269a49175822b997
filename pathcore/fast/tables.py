"""The tables that `auto` has for a graph: which it takes from the last one, and when it builds.

A table is built once searches without it have done about as much work as it takes to build. So the
time spent on tables stays near the time spent searching, however few queries follow.
"""

from dataclasses import dataclass, field

from pathcore.core.components import components_of
from pathcore.core.query import Job
from pathcore.core.slices import Slices
from pathcore.fast.jump_table import JumpTable, build_jumps
from pathcore.fast.landmarks import Landmarks, count_with_fields, fields_of_one, with_one_more
from pathcore.fast.scanning import share_of_jump_points
from pathcore.world.graph import GridGraph

# Work is counted in the time that A* takes to expand one cell. In that time, numpy deals with:
CELLS_LABELLED = 150
CELLS_GIVEN_JUMPS = 30
CELLS_FLOODED = 12
LEAST_BUILD_COST = 400  # of any table, however small the map

CELLS_IN_FIELDS = 8_500_000  # of all the landmarks, unless that makes too few or too many
FEWEST_FIELDS, MOST_FIELDS = 8, 64
FIELDS_FOR_ROOMS = 16  # enough for long walls on even ground
BYTES_IF_SCATTERED = 82_000_000  # of all the tables, where each landmark still helps
OTHER_BYTES = 45  # a cell, beside 4 for each field
SCATTERED = 0.12  # a share of jump points: with more, walls count as scattered

MOST_EDITS_AT_ONCE = 64  # cells: past this, the jump table is quicker built than carried over
OUTDATED = 0.05  # a share of the map: a table that edits have touched in more is replaced


@dataclass
class Baseline:
    """A graph that is nowhere costlier than the real one, and the landmarks measured on it."""

    graph: GridGraph
    landmarks: Landmarks = field(default_factory=Landmarks)
    work: float = 0.0  # done by searches, and not yet spent on landmarks


@dataclass
class Tables:
    """Each table is replaced whole, and never changed. So a search keeps those that it began with.

    Threads may race on the work, which at worst moves the moment at which a table is built.
    """

    graph: GridGraph
    baseline: Baseline
    jumps: JumpTable | None = None
    work: float = 0.0  # done by searches without a jump table

    def carried_to(self, graph: GridGraph) -> "Tables":
        tables, changed = Tables(graph, self._baseline_for(graph)), graph.changed_from(self.graph)
        if changed.size <= MOST_EDITS_AT_ONCE and graph.has_slopes == self.graph.has_slopes:
            tables.work = self.work
            if self.jumps and self.jumps.edited_count < OUTDATED * graph.area:
                tables.jumps = self.jumps.carried_to(graph, changed.tolist())
        return tables

    def _baseline_for(self, graph: GridGraph) -> Baseline:
        """The same one, unless some step is now cheaper than it was there.

        A new one has no landmarks yet, and takes the cheaper of each cell's old and new cost. So a
        door costs one rebuild however often it swings.
        """
        old = self.baseline.graph
        changed = graph.changed_from(old)
        if changed.size > OUTDATED * graph.area:
            return Baseline(graph)
        if old.is_nowhere_costlier_than(graph, changed):
            return self.baseline
        if graph.is_nowhere_costlier_than(old, changed):
            return Baseline(graph)
        return Baseline(graph.merged_with(old))

    def count_work(self, work: float) -> None:
        self.work += 0 if self.jumps else work
        self.baseline.work += work

    def build_what_is_paid_for(self, job: Job) -> Slices[None]:
        if self.work > LEAST_BUILD_COST + self.graph.area / CELLS_GIVEN_JUMPS:
            self.work = 0
            yield from self._build_jumps(job)
        baseline = self.baseline
        while baseline.work > (cost := flood_cost(self.graph) * fields_of_one(baseline.graph)):
            baseline.work -= cost
            if _lacks_landmarks(baseline):
                more = with_one_more(baseline.landmarks, baseline.graph)
                baseline.landmarks = yield from job.building(more)

    def build_everything(self, job: Job) -> Slices[None]:
        """From the map as it is, whatever it was before."""
        if self.baseline.graph is not self.graph:
            self.baseline = Baseline(self.graph)
        baseline = self.baseline
        yield from components_of(self.graph)
        while _lacks_landmarks(baseline):
            baseline.landmarks = yield from with_one_more(baseline.landmarks, baseline.graph)
        if not self.jumps or self.jumps.edited_count:
            yield from self._build_jumps(job)

    def _build_jumps(self, job: Job) -> Slices[None]:
        self.jumps = yield from job.building(build_jumps(self.graph))
        job.shared[Tables] = self  # even if the map was edited meanwhile, carry on from these


def tables_for(job: Job) -> Tables:
    graph = job.graph.base or job.graph
    tables: Tables = job.shared.get(Tables) or Tables(graph, Baseline(graph))
    job.shared[Tables] = tables = tables if tables.graph is graph else tables.carried_to(graph)
    return tables


def flood_cost(graph: GridGraph) -> int:
    return LEAST_BUILD_COST + graph.area // CELLS_FLOODED


def labelling_cost(graph: GridGraph) -> int:
    return LEAST_BUILD_COST + graph.area // CELLS_LABELLED


def _lacks_landmarks(baseline: Baseline) -> bool:
    graph = baseline.graph
    is_even = fields_of_one(graph) == 1 and not graph.is_hex
    is_open = graph.passable_count > 0.6 * graph.area
    is_scattered = is_open and graph.fact(share_of_jump_points) > SCATTERED
    fields = CELLS_IN_FIELDS // graph.area
    if is_even and is_scattered:
        fields = (BYTES_IF_SCATTERED // graph.area - OTHER_BYTES) // 4
    elif is_even:
        fields = min(fields, FIELDS_FOR_ROOMS)
    fields = min(max(fields, FEWEST_FIELDS), MOST_FIELDS)
    return len(baseline.landmarks.costs_to) < count_with_fields(graph, fields)

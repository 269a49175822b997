"""The catalogue: what each algorithm promises and accepts.

The page, the command line, the docs and the contract test all read it. To add an algorithm,
write a module with a function `search(problem)`, as `algorithms/astar.py` has, and list it here.
"""

from collections.abc import Mapping
from types import MappingProxyType

from pathcore.core.algorithm import STEP_RULES, Algorithm
from pathcore.core.heuristics import euclidean
from pathcore.core.problem import SearchFunction
from pathcore.errors import InputError
from pathcore.world.rules import DIAGONAL_RULES, HEX_TILINGS

ANY_RULE = DIAGONAL_RULES + HEX_TILINGS
WITH_DIAGONALS = ("clear", "corner", "always")
WITHOUT_PORTALS = ("fences", "cliffs", "slopes")

ONE_QUERY = ("blocked", "extra_costs")
ANY_STEPS = (*ONE_QUERY, "diagonal_cost")
ANY_GOAL = (*ANY_STEPS, "within", "in_sight", "closest")
BY_HAND = ("ties", "revisit")  # the rules that an exam states

# fmt: off
ALGORITHMS: Mapping[str, Algorithm] = MappingProxyType({entry.name: entry for entry in (
    Algorithm("auto", "Auto", "Optimal",
              "Always the cheapest route, by the fastest exact method for this map.",
              (*ANY_GOAL, "turn_cost"), ANY_RULE,
              phased="fast.auto:search", builder="fast.auto:prepare",
              any_graph=True, step_rules=STEP_RULES, optimal=True, repeatable=False),
    Algorithm("astar", "A*", "Optimal",
              "The cheapest route, found sooner by estimating the cost that is left.",
              (*ANY_GOAL, *BY_HAND, "turn_cost", "heuristic", "weight"), ANY_RULE,
              textbook="algorithms.astar:search", tuned="fast.twins:astar",
              tuned_on_graphs="fast.graph_twins:astar", also_called=("a*",),
              any_graph=True, step_rules=STEP_RULES, optimal=True),
    Algorithm("dijkstra", "Dijkstra (uniform cost)", "Optimal",
              "Always the cheapest route, found by looking in every direction.",
              (*ANY_GOAL, *BY_HAND, "turn_cost"), ANY_RULE,
              textbook="algorithms.dijkstra:search", tuned="fast.twins:dijkstra",
              tuned_on_graphs="fast.graph_twins:dijkstra",
              also_called=("uniform-cost search", "uniform-cost", "ucs"),
              any_graph=True, step_rules=STEP_RULES, optimal=True),
    Algorithm("bidirectional", "Bidirectional A*", "Optimal",
              "The cheapest route, searched from both ends until neither can do better.",
              ANY_STEPS, ANY_RULE,
              textbook="algorithms.bidirectional:search",
              tuned_on_graphs="fast.graph_twins:bidirectional",
              any_graph=True, step_rules=STEP_RULES, optimal=True,
              overlay="the search from the goal"),
    Algorithm("ida", "IDA*", "Optimal",
              "The cheapest route with no queue, at the price of starting over and over.",
              (*ANY_GOAL, "heuristic"), ANY_RULE,
              textbook="algorithms.ida:search",
              any_graph=True, step_rules=STEP_RULES, optimal=True, complete=False,
              queue="none", overlay="each pass and its bound"),

    Algorithm("jps", "Jump point search", "Optimal",
              "A*'s answer, leaping past the cells of even ground that cannot matter.",
              textbook="algorithms.jps:search", tuned="fast.twins:jps",
              builder="fast.twins:prepare_jps",
              optimal=True, overlay="jump points and scans"),

    Algorithm("bfs", "Breadth-first", "Blind to costs",
              "The fewest steps, whatever they cost.",
              (*ANY_GOAL, *BY_HAND, "order"), ANY_RULE,
              textbook="algorithms.bfs:search", tuned="fast.breadth_first:search",
              tuned_on_graphs="fast.graph_twins:bfs",
              any_graph=True, step_rules=STEP_RULES,
              defaults={"order": "straight-first"}, queue="oldest"),
    Algorithm("dfs", "Depth-first", "Blind to costs",
              "Finds a route if there is one, however absurd.",
              (*ANY_GOAL, *BY_HAND, "order"), ANY_RULE,
              textbook="algorithms.dfs:search",
              any_graph=True, step_rules=STEP_RULES, queue="newest"),
    Algorithm("iterative-deepening", "Iterative deepening", "Blind to costs",
              "The fewest steps, by depth-first passes that go one step deeper each time.",
              (*ANY_GOAL, *BY_HAND, "order", "depth_limit"), ANY_RULE,
              textbook="algorithms.iterative_deepening:search", also_called=("iddfs", "ids"),
              any_graph=True, step_rules=STEP_RULES, complete=False, queue="newest",
              overlay="each pass and its depth"),
    Algorithm("greedy", "Greedy best-first", "Blind to costs",
              "Always tries the node nearest the goal: quick, and fooled by a pocket.",
              (*ANY_GOAL, *BY_HAND, "heuristic"), ANY_RULE,
              textbook="algorithms.greedy:search",
              any_graph=True, step_rules=STEP_RULES, defaults={"heuristic": euclidean}),
    Algorithm("greedy-step", "Greedy by step", "Blind to costs",
              "Prefers any step that heads for the goal: quick, with long detours.",
              ANY_GOAL, ANY_RULE,
              textbook="algorithms.greedy_step:search",
              step_rules=STEP_RULES),

    Algorithm("bounce", "Bounce", "No planning",
              "Heads for the goal and steps at random when blocked. It may never arrive.",
              (*ANY_STEPS, "seed"),
              textbook="algorithms.reactive.bounce:search",
              step_rules=WITHOUT_PORTALS, complete=False, queue="none"),
    Algorithm("wall-follow", "Wall follower", "No planning",
              "Heads for the goal and feels its way round obstacles, by a silly route.",
              ANY_STEPS,
              textbook="algorithms.reactive.wall_follow:search",
              step_rules=WITHOUT_PORTALS, complete=False, queue="none"),

    Algorithm("hpa", "HPA*", "Large and changing maps",
              "Plans between clusters, then fills in: very fast and nearly optimal.",
              ("cluster_size", "levels", "spacing", "straighten"),
              phased="algorithms.hpa.search:search",
              builder="algorithms.hpa.phases:prepare",
              repairs=True, overlay="clusters, transitions and their edges"),
    Algorithm("dstar-lite", "D* Lite", "Large and changing maps",
              "The cheapest route, repaired and not redone when the map changes.",
              ("diagonal_cost",),
              textbook="algorithms.dstar_lite:search",
              step_rules=STEP_RULES, optimal=True, repairs=True, repeatable=False,
              overlay="the cells repaired"),

    Algorithm("theta", "Theta*", "Any angle",
              "A* that cuts straight to any cell that it can see.",
              ONE_QUERY, WITH_DIAGONALS,
              textbook="algorithms.any_angle.theta:search",
              step_rules=WITHOUT_PORTALS, any_angle=True, keeps_radius=True,
              overlay="parent links and sight checks"),
    Algorithm("lazy-theta", "Lazy Theta*", "Any angle",
              "Theta* with far fewer sight checks, each put off until it matters.",
              ONE_QUERY, WITH_DIAGONALS,
              textbook="algorithms.any_angle.lazy_theta:search",
              step_rules=WITHOUT_PORTALS, any_angle=True, keeps_radius=True,
              overlay="parent links and sight checks"),
    Algorithm("visibility", "Visibility graph", "Any angle",
              "The true shortest route on uniform ground, bending only at walls' corners.",
              rules=WITH_DIAGONALS,
              phased="algorithms.any_angle.visibility:search",
              builder="algorithms.any_angle.visibility:prepare",
              mixed_costs=False, any_angle=True, overlay="corners and the lines between them"),
    Algorithm("quadtree", "Quadtree", "Any angle",
              "Searches big squares of one terrain in place of their cells.",
              rules=WITH_DIAGONALS,
              phased="algorithms.any_angle.quadtree:search",
              builder="algorithms.any_angle.quadtree:prepare",
              any_angle=True, overlay="the squares"),
    Algorithm("waypoints", "Waypoints", "Any angle",
              "Hops between a few points that see each other, yours or automatic.",
              ("waypoints",), WITH_DIAGONALS,
              phased="algorithms.any_angle.waypoints:search",
              builder="algorithms.any_angle.waypoints:prepare",
              any_angle=True, overlay="the waypoint graph"),
)})
# fmt: on


def _plain(name: str) -> str:
    return name.lower().replace("_", " ").replace("-", " ")


_BY_NAME = {
    _plain(name): entry
    for entry in ALGORITHMS.values()
    for name in (entry.name, *entry.also_called)
}


def algorithm_named(name: "str | SearchFunction | Algorithm") -> Algorithm:
    """The entry of this name, or one made for a user's function."""
    if isinstance(name, str) and (entry := ALGORITHMS.get(name) or _BY_NAME.get(_plain(name))):
        return entry
    if isinstance(name, Algorithm):
        return name
    if callable(name):
        return own_entry(getattr(name, "__name__", type(name).__name__), name)
    raise InputError(
        "unknown-algorithm",
        "There is no algorithm {name:short}. Give a function, or choose from: {known:list}.",
        name=name,
        known=list(ALGORITHMS),
    )


def own_entry(name: str, function: SearchFunction) -> Algorithm:
    """The problem carries every rule and option, so a function of it honours them all."""
    return Algorithm(
        name,
        name,
        "Your own",
        "Your own search.",
        (*ANY_GOAL, *BY_HAND, "turn_cost", "heuristic", "weight", "order", "seed", "depth_limit"),
        ANY_RULE,
        textbook=function,
        step_rules=STEP_RULES,
        any_graph=True,
        complete=False,
        keeps_radius=True,
        queue="own",
    )

"""The algorithms, and what they share.

Each name in `catalogue` is a module here. Start with `bfs`, then `astar`. The other modules are:

    the front door     pathfinder, options, closest, smoothing, comparison
    one search         query, result, trace, scratch, memory
    shared loops       best_first, both_ways, turning, flood, graph, reactive
    estimates          heuristics, landmarks
    auto's tables      ledger, components, jump_tables, pruning, wavefront
    off the grid       any_angle, map_graph, polygons
    whole-map answers  field
"""

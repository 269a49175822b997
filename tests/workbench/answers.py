"""What to replace in each exercise's starter to answer it."""

ANSWERS = {
    "write-bfs": (
        "pass",
        "if neighbour not in came_from: came_from[neighbour] = current; frontier.append(neighbour)",
    ),
    "write-dijkstra": (
        "pass",
        "if (g := cost + step_cost) < cost_so_far.get(neighbour, 1e9): came_from[neighbour] = "
        "current; cost_so_far[neighbour] = g; heapq.heappush(frontier, (g, neighbour))",
    ),
    "write-astar": ("(g, neighbour)", "(g + problem.heuristic(neighbour), neighbour)"),
    "find-the-bug": ("neighbour not in cost_so_far", "g < cost_so_far.get(neighbour, 1e9)"),
}

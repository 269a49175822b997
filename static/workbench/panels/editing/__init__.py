"""What changes the map: the tools, the keys, Costs, Generate and Tactics."""

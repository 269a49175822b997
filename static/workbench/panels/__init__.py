"""The controls round the map. Each refreshes itself from the session."""

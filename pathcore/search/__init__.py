"""One module an algorithm, and what they share: query, result, trace and catalogue."""

"""Can a map be trusted? Comparing maps."""

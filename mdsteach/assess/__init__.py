"""Can a map be trusted? Choosing k, resampling, and comparing maps."""

"""Finding memories: the derived index of vectors and words, and the ranking over it."""

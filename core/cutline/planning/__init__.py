"""How many cases a study takes, for the intervals and tests that Cutline will use on it."""

"""One module for each command. They import the rest late, as pandas is slow to load and --help does not need it."""

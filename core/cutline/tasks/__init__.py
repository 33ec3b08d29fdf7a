"""The kinds of outcome, a folder each. Nothing outside asks which of them it has."""

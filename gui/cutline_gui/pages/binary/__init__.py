"""The pages of a yes-or-no question."""

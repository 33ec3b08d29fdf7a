"""The pages of an outcome of several classes."""

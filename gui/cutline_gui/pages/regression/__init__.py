"""The pages of a measured value."""

"""The pages that serve any task."""

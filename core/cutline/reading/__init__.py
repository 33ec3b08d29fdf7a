"""Files to columns. A source is only ever read."""

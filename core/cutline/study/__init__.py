"""Results, comparisons, subgroups and new data, for any task."""

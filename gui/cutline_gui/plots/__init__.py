"""Plots take values and emit intents. They know no state."""

"""Data and a setup to results, notes and descriptions of figures."""

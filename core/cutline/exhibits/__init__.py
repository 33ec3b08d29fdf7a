"""Figures, tables and the report, each described once for the screen and for every export."""

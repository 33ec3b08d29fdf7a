"""The dialog in which a figure is styled and exported."""

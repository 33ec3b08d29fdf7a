"""The dialog in which the user confirms which column is which."""

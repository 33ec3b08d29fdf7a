"""Arrays in, named results out. Nothing here knows of files, columns or screens."""

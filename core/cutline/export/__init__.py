"""Exhibits as files and for the clipboard."""

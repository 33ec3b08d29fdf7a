"""Dialogs return choices; they change no state."""

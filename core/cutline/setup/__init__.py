"""The user's choices, as immutable values that check themselves."""

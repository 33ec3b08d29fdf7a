"""A yes-or-no outcome, with models judged at a threshold."""

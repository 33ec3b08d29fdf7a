"""An event in follow-up, where some cases are censored. At a horizon it is a weighted yes-or-no question."""

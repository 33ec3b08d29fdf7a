"""What follow-up adds to the pages of a yes-or-no question."""

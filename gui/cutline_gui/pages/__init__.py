"""One question each. No page imports another."""

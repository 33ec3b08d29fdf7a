"""How an estimate gets its interval, and a difference its test. Nothing else decides that."""

"""Views draw the descriptions of figures and tables, and emit intents. They know no state and no task."""

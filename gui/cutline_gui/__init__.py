"""The Cutline window. It holds no formulas: all numbers come from `cutline`."""

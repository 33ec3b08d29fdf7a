"""From the columns that were read to the cases that are analysed, and slices of those."""

"""k-means: its measures, the work on rows, the starts, and the two phases."""

"""k-means: its metrics, seeding, and the batch and online phases."""

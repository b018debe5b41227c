"""From a table as it was read to the numbers that are clustered."""

"""From a file's bytes to its syntax tree."""

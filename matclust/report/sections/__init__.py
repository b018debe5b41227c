"""The parts of a report: those that every method has, and those of each kind."""

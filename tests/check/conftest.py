"""The ports are programs for the check to run, not modules to collect."""

collect_ignore = ["ports"]

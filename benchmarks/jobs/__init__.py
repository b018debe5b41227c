"""One module for each family of jobs. Each has a list called JOBS."""

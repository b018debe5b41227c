"""What a port calls as it runs, through `matclust.matlab`. The rest of `port` writes ports."""

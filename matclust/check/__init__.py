"""Says whether Python matches MATLAB, and if not, why."""

"""The mathematics: 0-based, on trusted arrays, with no MATLAB spelling."""

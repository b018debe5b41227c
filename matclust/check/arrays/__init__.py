"""How `compare` judges two arrays: the tolerance, the conventions and the known slips."""

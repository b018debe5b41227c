"""What pictures share, and the plots that belong to no one subject."""

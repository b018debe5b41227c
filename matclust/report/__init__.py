"""From a table to clusters with their reasons, and to a page that can be handed in."""

"""A module for each clustering command, which ends with its `Method` record."""

"""Checks a saved workspace that has no script, by guessing the call behind each variable."""

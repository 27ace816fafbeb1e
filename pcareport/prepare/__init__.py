"""Replay a recipe on a table. Nothing here guesses."""

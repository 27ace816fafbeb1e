"""The JSON form of an analysis."""

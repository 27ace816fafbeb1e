"""The parts of a comparison: what a period leaves for the next, and each kind of finding."""

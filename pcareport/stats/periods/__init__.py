"""Tests of what differs between two periods, beyond chance."""

# For each kind of finding, over all its variables or rows. Five kinds make one verdict, which
# may be wrong in 5 % of quiet periods, and resampling understates the noise of odd data.
ALPHA = 0.005

"""Run the statistics over a table, hold every number, and save and load the result."""

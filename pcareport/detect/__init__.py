"""Every guess about a table, made once and written into a recipe."""

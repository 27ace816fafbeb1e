"""Job files: periods, histories, and one report a group."""

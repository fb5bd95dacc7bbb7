"""Playing demos and making lessons."""

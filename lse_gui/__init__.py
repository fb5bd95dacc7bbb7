"""See least-squares estimation."""

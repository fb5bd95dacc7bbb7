"""Icons, demos and sample data."""

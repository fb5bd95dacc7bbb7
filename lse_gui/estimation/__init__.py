"""Joint laws, bases and projection. No Qt, no files."""

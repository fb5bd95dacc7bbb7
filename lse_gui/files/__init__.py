"""Tables in; documents and results out. No Qt."""

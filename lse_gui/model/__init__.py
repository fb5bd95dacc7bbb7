"""What the user chose, its history, and the analysis derived from it. No Qt."""

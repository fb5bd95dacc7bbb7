"""The window and everything that it draws."""

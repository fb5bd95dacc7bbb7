"""The scatter: its axes, layers and mouse tools."""

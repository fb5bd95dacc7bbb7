"""The projection panel."""

"""The pictures of the projection panel, as measured points in 3-D."""

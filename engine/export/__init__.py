"""A Result as files for other programs."""

"""From a file of any kind to a Table. One reader serves the window and the command line."""

"""Tables: reading them, the built-in ones, and choosing their columns."""

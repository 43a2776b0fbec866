"""All Qt. No mathematics."""

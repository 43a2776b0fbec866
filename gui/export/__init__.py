"""The Export menu: pictures, animations, numbers and code."""

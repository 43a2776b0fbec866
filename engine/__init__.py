"""All mathematics and file formats. Imports no Qt."""

"""Scores of regression and classification. One that does not exist is Undefined, never 0."""

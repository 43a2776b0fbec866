"""Lessons: their file format, their claims, and their prose."""

"""Measurements of speed, accuracy and size. docs/speed.md gives the method."""

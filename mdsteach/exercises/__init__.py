"""Checkers for the exercises of the course, and the mystery matrix."""

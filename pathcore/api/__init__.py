"""The functions and classes that a program calls."""

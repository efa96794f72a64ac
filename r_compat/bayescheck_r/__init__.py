"""The thesis's R functions for Python, and validation against R."""

"""Simulation studies: a resumable runner, and the thesis's study."""

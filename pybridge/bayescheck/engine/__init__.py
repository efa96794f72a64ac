"""The mode-finding sampler behind the built-in Stan models."""

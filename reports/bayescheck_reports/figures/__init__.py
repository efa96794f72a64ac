"""The figures. Each ``plot_`` function takes a result and optional axes, and returns the axes."""

"""Our numbers beside R's: one module for each kind of comparison."""

"""The figures and tables of Derks's thesis, recomputed with replications."""

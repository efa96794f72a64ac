"""Reading data files, and the data sets that ship with the package."""

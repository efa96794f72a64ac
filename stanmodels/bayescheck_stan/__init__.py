"""Stan programs: compiling, loading and sampling them."""

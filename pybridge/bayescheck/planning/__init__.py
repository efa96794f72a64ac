"""Design analysis: what evidence a planned sample is likely to give."""

"""This paper's constants and bounds, each written once, for floats and SymPy symbols alike."""

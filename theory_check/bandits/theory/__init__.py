"""Each constant and bound of the analysis, written once.

A formula given floats returns a float, and given SymPy symbols returns an expression. So the
provers work on the very expressions that `bounds` and the simulations evaluate.
"""

"""What audits and policies need of the theory: Lemma 1's radius and Theorem 2's bound.

A formula given floats returns a float, and given SymPy symbols returns an expression. So the
provers work on the very expressions that `bounds` and the simulations evaluate.
"""

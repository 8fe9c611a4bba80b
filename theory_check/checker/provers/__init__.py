"""Coq, Z3, SymPy and Arb."""

"""Compiled simulators. Numba is imported only when a simulation starts."""

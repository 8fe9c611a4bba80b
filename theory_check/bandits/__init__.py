"""Problems, descriptions of policies, and plain NumPy policies that read like the paper."""

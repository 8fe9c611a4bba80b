"""Results that several papers cite, each as a claim with its own checks."""

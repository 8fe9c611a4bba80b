"""The error rates that every statistical verdict is held to."""

REPORT_FALSE_ALARM = 1e-6
"""The chance that one report refutes any true claim is at most this."""

RESERVE = 0.05
"""The part of it that is kept for users' claims."""

SLOTS = 95
"""The Monte Carlo checks in one report. Each has the same share, however few are run."""

SHARE = REPORT_FALSE_ALARM * (1 - RESERVE) / SLOTS

SUPPORT_ERROR = 0.01
"""Support rests on 99% confidence limits."""

PRINTED_POWER = 0.99
"""The power at which a detectable departure is printed."""

MISS = 1e-5
"""Samples are sized to miss the departure aimed at, or to fall short of support, this rarely."""

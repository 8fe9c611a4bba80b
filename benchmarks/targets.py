"""A figure and its target, as two cells of a table."""


def at_least(value, target, style=".1f"):
    return _cells(f"{value:{style}}", value >= target, f"at least {target:{style}}")


def at_most(value, target, style=".1f"):
    return _cells(f"{value:{style}}", value <= target, f"at most {target:{style}}")


def _cells(figure, is_met, target):
    return [figure, target] if is_met else [f"**{figure}**", f"{target}: missed"]

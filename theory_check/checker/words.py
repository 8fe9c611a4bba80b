"""Numbers as they appear in sentences."""

import re
from decimal import ROUND_CEILING, Context


def number(value: float, digits: int = 3) -> str:
    if 10**digits - 0.5 <= abs(value) < 1e8:
        return f"{value:,.0f}"
    mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa


def outward(value: float, rounding: str = ROUND_CEILING, digits: int = 3) -> float:
    """Round in the direction that keeps a statement true."""
    return float(Context(digits, rounding).create_decimal(f"{value:.12g}"))


def percent(share: float, digits: int = 2) -> str:
    return f"{number(100 * share, digits if abs(share) < 0.995 else 3)}%"


def verbatim(text: str) -> str:
    """A user's text as a code span, which Markdown shows as it is."""
    printable = "".join(each if each.isprintable() else " " for each in text.replace("`", "'"))
    return f"`{' '.join(printable.split()) or ' '}`"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def hyphenated(fault: type) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "-", fault.__name__).lower()

"""The one error that is the user's to put right."""


class InputError(ValueError):
    """Bad input. Any other exception, a plain ValueError too, is a fault of this program."""

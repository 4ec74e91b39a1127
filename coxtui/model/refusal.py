"""coxtui's way of saying no."""


class Refusal(ValueError):
    """A request that cannot be met, with the reason in words for the user. Any other ValueError is a bug."""

"""A number with its noun."""


def counted(count: int, noun: str, plural: str = "") -> str:
    """Such as `1 gene` and `1,200 genes`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"

from collections.abc import Iterable


def of(numbers: Iterable[int]) -> str:
    """An array parameter. The driver is slower at a list, and prepares a query anew for each size of integer."""
    return f"{{{','.join(map(str, numbers))}}}"

"""Word lists, kept apart from the rules that use them."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def groups(text: str) -> list[list[str]]:
    """Split groups at `|` or a line break, and their members at spaces. `_` joins the words of a phrase."""
    return [group.split() for line in text.splitlines() for group in line.split("|") if group.strip()]


def to_first(text: str) -> dict[str, str]:
    """Map every member of a group to the group's first member."""
    return {member: group[0] for group in groups(text) for member in group}

"""Getting about in tree-sitter's trees."""

from collections.abc import Iterator

from tree_sitter import Node


def text_of(node: Node | None) -> str:
    return ((node and node.text) or b"").decode()


def children(node: Node | None) -> list[Node]:
    """Without punctuation and comments."""
    return [each for each in node.named_children if not each.is_extra] if node else []


def child(node: Node, field: str) -> Node:
    """One that the grammar requires."""
    found = node.child_by_field_name(field)
    assert found is not None
    return found


def ancestors(node: Node, until: Node | None = None) -> Iterator[Node]:
    """From the node itself outwards."""
    outer: Node | None = node
    while outer and outer != until:
        yield outer
        outer = outer.parent


def is_within(node: Node, outer: Node) -> bool:
    return outer.start_byte <= node.start_byte and node.end_byte <= outer.end_byte

"""SQL as a tree, so that it can be printed with or without parameters, and made smaller."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

T = TypeVar("T")

SYNTAX = "syntax"  # the kind of a piece that is not a value


@dataclass(frozen=True)
class Node:
    template: str  # has {0}, {1}... for the children; a leaf's text is taken as it is
    kind: str = SYNTAX  # otherwise a type's name
    children: tuple["Node", ...] = ()
    feature: str = ""
    fails: bool = False  # whether this step can raise an error
    is_parameter: bool = False  # whether a prepared statement passes this leaf as $n
    separator: str = ""  # between the children of a list

    def sql(self, parameters: dict["Node", int] | None = None) -> str:
        """Given `parameters`, prints them as $n, and records their numbers there."""
        if self.is_parameter and parameters is not None:
            return f"${parameters.setdefault(self, len(parameters) + 1)}"
        if not self.children:
            return self.template
        return self.template.format(*(child.sql(parameters) for child in self.children))

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def can_fail(self) -> bool:
        return any(node.fails for node in self.walk())

    def simplifications(self) -> Iterator["Node"]:
        """Smaller trees of the same type."""
        if self.kind != SYNTAX:
            for child in self.children:
                yield from (node for node in child.walk() if node.kind == self.kind)
        if self.separator and len(self.children) > 1:
            yield from (joined(self.separator, fewer) for fewer in without_one(self.children))
        for children in with_one_simplified(self.children):
            yield replace(self, children=children)


def without_one(items: tuple[T, ...]) -> Iterator[tuple[T, ...]]:
    return (items[:index] + items[index + 1 :] for index in range(len(items)))


def with_one_simplified(nodes: tuple[Node, ...]) -> Iterator[tuple[Node, ...]]:
    for index, node in enumerate(nodes):
        for simpler in node.simplifications():
            yield (*nodes[:index], simpler, *nodes[index + 1 :])


def syntax(template: str, *children: Node) -> Node:
    return Node(template, SYNTAX, children)


def joined(separator: str, nodes: Iterable[Node]) -> Node:
    children = tuple(nodes)
    template = separator.join(f"{{{index}}}" for index in range(len(children)))
    return Node(template, SYNTAX, children, separator=separator)


def quoted(value: str | None) -> str:
    return "NULL" if value is None else "'" + value.replace("'", "''") + "'"

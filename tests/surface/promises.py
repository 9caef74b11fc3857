"""The lines that C++ declarations have in the record."""

from collections.abc import Iterable, Iterator

from tools.docs.declarations import Declaration
from tools.docs.headers import Entry, Header
from tools.docs.tokens import Token


def promises(headers: Iterable[Header]) -> list[str]:
    """Sorted, so that it does not matter which file declares what. Members keep their order."""
    entries = [entry for header in headers for entry in header.entries + header.generated]
    blocks = sorted(block for entry in entries for block in _blocks(entry))
    return [line for _, lines in blocks for line in lines]


def _blocks(entry: Entry) -> Iterator[tuple[str, list[str]]]:
    """The lines that stay together, each time with the name to sort them by."""
    scope = f"weft::{entry.namespace} "
    if entry.heirs:
        yield entry.names[0], list(_lines(entry.declarations, f"{scope}{', '.join(entry.heirs)}: "))
    else:
        # A specialization only says that the template before it is defined in the library.
        for one in (one for one in entry.declarations if not _is_specialization(one)):
            yield entry.namespace + one.name, list(_lines([one], scope))


def _is_specialization(declaration: Declaration) -> bool:
    texts = [token.text for token in declaration.code[:3]]
    return declaration.is_function and texts == ["template", "<", ">"]


def _lines(declarations: list[Declaration], scope: str) -> Iterator[str]:
    for one in declarations:
        if one.members is None:
            yield scope + _on_one_line(one.code)
        else:
            yield scope + _on_one_line(one.code[:-1])
            yield from _lines(one.members, f"{scope}{one.name}: ")


def _on_one_line(code: list[Token]) -> str:
    """Without comments and `inline`, and with `_` for each internal name, as those may change."""
    tokens = [token for token in code if not token.is_comment and token.text != "inline"]
    line = ""
    while tokens:
        token = tokens.pop(0)
        if token.space and line and not line.endswith("("):
            line += " "
        # Optimizer is in `detail` too, so it names CellBase without the namespace.
        is_internal = token.text in ("detail", "CellBase")
        while is_internal and tokens and tokens[0].text == "::":
            del tokens[:2]
        line += "_" if is_internal else token.text
    return line

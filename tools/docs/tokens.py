"""A header as Clang's tokens, which keep the text's layout and comments."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from clang.cindex import File, SourceLocation, SourceRange, TranslationUnit


@dataclass(frozen=True)
class Token:
    text: str
    space: str = ""  # The white space before it.

    @property
    def is_comment(self) -> bool:
        return self.text.startswith(("//", "/*"))

    @property
    def starts_line(self) -> bool:
        return "\n" in self.space

    @property
    def follows_blank_line(self) -> bool:
        return "\n\n" in self.space


def spell(tokens: Iterable[Token]) -> str:
    """The tokens as they were laid out, from the indent of the first."""
    return "".join(token.space + token.text for token in tokens).lstrip("\n")


def texts(tokens: Iterable[Token]) -> list[str]:
    return [token.text for token in tokens]


def without(tokens: Sequence[Token], *run: str) -> list[Token]:
    """Leaves out the first `run` of tokens. The token after it takes its place."""
    for i in range(len(tokens) - len(run)):
        if tuple(texts(tokens[i : i + len(run)])) == run:
            follower, *rest = tokens[i + len(run) :]
            return [*tokens[:i], Token(follower.text, tokens[i].space), *rest]
    return list(tokens)


class Source:
    """The tokens of the file at `path`, which Clang knows as `file`."""

    def __init__(self, unit: TranslationUnit, file: File, path: str) -> None:
        data = Path(path).read_bytes()
        ends = (SourceLocation.from_offset(unit, file, offset) for offset in (0, len(data)))
        self.tokens: list[Token] = []
        self._offsets: list[int] = []
        end = 0
        for token in unit.get_tokens(extent=SourceRange.from_locations(*ends)):
            start = token.location.offset
            self.tokens.append(Token(token.spelling, data[end:start].decode()))
            self._offsets.append(start)
            end = token.extent.end.offset

    def index(self, location: SourceLocation) -> int:
        """The index of the first token at or after `location`."""
        return bisect_left(self._offsets, location.offset)

    def find(self, text: str, start: int) -> int:
        """The index of the first token from `start` on that is `text`."""
        return next(i for i in range(start, len(self.tokens)) if self.tokens[i].text == text)

    def between(self, extent: SourceRange) -> list[Token]:
        return self.tokens[self.index(extent.start) : self.index(extent.end)]

    def comment_above(self, index: int) -> list[Token]:
        """The lines of comment that end directly above a token."""
        start = index
        while start > 0 and not self.tokens[start].follows_blank_line:
            above = self.tokens[start - 1]
            if not (above.is_comment and above.starts_line):
                break
            start -= 1
        return self.tokens[start:index]

    def comment_beside(self, index: int) -> list[Token]:
        """The comment that follows a token on its line, if there is one."""
        following = self.tokens[index + 1 : index + 2]
        return [token for token in following if token.is_comment and not token.starts_line]

"""A formula's text as a stream of tokens, which knows how to point at a mistake."""

from __future__ import annotations

from ..errors import OptionError

MAX_LENGTH = 20_000
# How much of the formula an error shows on either side of the mistake.
CONTEXT = 35
NAME, NUMBER, TEXT, END = "name", "number", "text", "end"


class Tokens:
    """Each token is a kind, a value and a place. An operator is its own kind.

    >>> tokens = Tokens("log(`a b`) ~ 2")
    >>> [tokens.take()[1] for _ in range(6)]
    ['log', '(', 'a b', ')', '~', '2']
    """

    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise OptionError(f"the formula has {len(text)} characters; the limit is {MAX_LENGTH}")
        self._text, self._end = text, 0
        self.kind, self.value, self.place = END, "", 0
        self.take()

    def take(self) -> tuple[str, str, int]:
        """Return the current token, and move on to the next."""
        token, text, i = (self.kind, self.value, self.place), self._text, self._end
        while text[i : i + 1].isspace():
            i += 1
        first, end = text[i : i + 1], i + 1
        if not first:
            kind = END
        elif first in "`\"'":
            kind, end = NAME if first == "`" else TEXT, text.find(first, i + 1) + 1
            if not end:
                raise self.error(f"this {first} is never closed", i)
        elif first.isdigit() or first == "." and text[end : end + 1].isdigit():
            kind, end = NUMBER, _word_end(text, i)
            if text[end - 1] in "eE" and text[end : end + 1] in ("+", "-"):
                end = _word_end(text, end + 1)
            if not _is_numeral(text[i:end]):
                raise self.error("a name that begins with a digit needs `backticks`", i)
        elif first != "." and _in_word(first):
            kind, end = NAME, _word_end(text, i)
        else:
            end += text[i : i + 2] == "**"
            kind = text[i:end]
        self.kind, self.place, self._end = kind, i, end
        self.value = text[i + 1 : end - 1] if first and first in "`\"'" else text[i:end]
        return token

    def accept(self, kind: str) -> bool:
        """Take the current token if it is of this kind."""
        return self.kind == kind and bool(self.take())

    def expect(self, kind: str, wanted: str) -> str:
        """Take a token of this kind and return its value, or raise."""
        if self.kind != kind:
            raise self.unexpected(wanted)
        return self.take()[1]

    def unexpected(self, wanted: str) -> OptionError:
        """Return the error for the current token."""
        found = "the formula ends" if self.kind == END else f"there is {self.value!r}"
        hint = ". Put `backticks` around a name with spaces or signs in it"
        if self.kind in ("<", ">"):
            hint = ". A formula cannot compare; make a column of true and false"
        return self.error(f"expected {wanted}, but {found}" + hint * (self.kind != END))

    def error(self, message: str, place: int = -1, kind: type = OptionError) -> OptionError:
        """Return an error that shows the formula, with a caret under a place or the next token."""
        place = self.place if place < 0 else place
        start = max(place - CONTEXT, 0)
        shown = self._text[start : place + CONTEXT].replace("\n", " ").replace("\t", " ")
        error: OptionError = kind(f"{message}\n  {shown}\n  " + " " * (place - start) + "^")
        return error


def quoted(name: str) -> str:
    """Return a column's name as a formula must spell it."""
    is_word = name and _word_end(name, 0) == len(name) and not (name[0].isdigit() or name[0] == ".")
    return name if is_word else f"`{name}`"


def _in_word(c: str) -> bool:
    return c.isalpha() or c.isdigit() or c in "_." or ord(c) > 191


def _word_end(text: str, i: int) -> int:
    while i < len(text) and _in_word(text[i]):
        i += 1
    return i


def _is_numeral(text: str) -> bool:
    try:
        return float(text) * 0 == 0 and "_" not in text
    except ValueError:
        return False

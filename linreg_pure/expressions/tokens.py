"""The tokenizer, which cuts a formula's text into names, numerals, strings and operators."""

from __future__ import annotations

import math

from ..errors import OptionError

# In characters: far more than anyone types, and few enough to bound the time that parsing takes.
MAX_LENGTH = 20_000
# The characters that an error shows on either side of the mistake, so that they fit on one line.
CONTEXT = 35
# Characters from À up count as letters, because MicroPython's `isalpha` knows only ASCII.
FIRST_ACCENTED_LETTER = 0xC0

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
# The operators of more than one character.
LONG_OPERATORS = ("**", "<=", ">=", "==", "!=", "%in%")
# Books print a formula's ~ as this sign.
PRINTED_TILDE = "\u223c"

# The kinds of token. An operator, such as "+" or "**", is its own kind.
NAME = "name"  # of a column or a function: a word, or any text between `backticks`
NUMERAL = "number"
STRING = "text"  # between single or double quotes
END = "end"  # of the formula

# What a token in the wrong place was probably meant for.
HINTS = {
    "=": "To compare, write == inside I()",
    "$": "Name the column alone, without its table",
    "[": "Choose the rows before the fit, or weight them by a comparison",
    "%in%": 'Inside I(), write g == "a" | g == "b"',
    ",": "The function takes no more arguments",
    "|": "There are no random effects. To absorb a category, write y ~ x | g",
}
for sign in COMPARISONS:
    HINTS[sign] = f"A comparison belongs inside I(), as in I(x {sign} 2)"


class Token:
    """A piece of a formula, which spans the characters from `start` up to `end`.

    The `value` is the text of those characters, without any enclosing quotes or backticks. A
    name's `spelling` has backticks only if it needs them.
    """

    def __init__(self, kind: str, value: str, start: int, end: int) -> None:
        self.kind = kind
        self.value = value
        self.spelling = quoted(value) if kind == NAME else value
        self.start = start
        self.end = end


class Tokenizer:
    """Hands out a formula one token at a time. `current` is the first token not yet taken.

    >>> tokens = Tokenizer("log(`a b`) ~ 2")
    >>> [tokens.take().value for _ in range(6)]
    ['log', '(', 'a b', ')', '~', '2']
    """

    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise OptionError(f"the formula has {len(text)} characters; the limit is {MAX_LENGTH}")
        self._text = text
        # Scanning them all now, and not deep in a parser, spares a board's shallow stack.
        tokens = [self._scan(0)]
        while tokens[-1].kind != END:
            tokens.append(self._scan(tokens[-1].end))
        self._waiting = tokens[::-1]
        self.current = self._waiting.pop()

    def take(self) -> Token:
        """Return the current token, and move on to the next."""
        token = self.current
        if self._waiting:
            self.current = self._waiting.pop()
        return token

    def accept_keyword(self, name: str) -> bool:
        """Take `name =` if it comes next, and say whether it did."""
        if self.current.value != name or not self._waiting or self._waiting[-1].kind != "=":
            return False
        self.take()
        self.take()
        return True

    def is_at_call(self) -> bool:
        """Say whether a name and an opening bracket come next."""
        return self.current.kind == NAME and self._waiting[-1].kind == "("

    def accept(self, kind: str) -> bool:
        """Take the current token if it is of this kind, and say whether it was."""
        if self.current.kind != kind:
            return False
        self.take()
        return True

    def expect(self, kind: str, wanted: str) -> None:
        """Take a token of this kind, or raise an error that says what was `wanted`."""
        if self.current.kind != kind:
            raise self.unexpected(wanted)
        self.take()

    def unexpected(self, wanted: str) -> OptionError:
        """Return the error for finding the current token where something else was `wanted`."""
        token = self.current
        if token.kind == END:
            return self.error(f"expected {wanted}, but the formula ends")
        hint = HINTS.get(token.kind, "Put `backticks` around a name with spaces or signs in it")
        return self.error(f"expected {wanted}, but there is {token.value!r}. {hint}")

    def error(self, message: str, position: int | None = None) -> OptionError:
        """Return an error that points at a position, by default that of the current token."""
        if position is None:
            position = self.current.start
        return OptionError(message + self.excerpt(position))

    def excerpt(self, position: int) -> str:
        """Return two lines to end a message: the text around a position, and a caret under it."""
        start = max(position - CONTEXT, 0)
        shown = self._text[start : position + CONTEXT]
        shown = shown.replace("\n", " ").replace("\t", " ")
        indent = " " * (position - start)
        return f"\n  {shown}\n  {indent}^"

    def _scan(self, start: int) -> Token:
        """Return the first token at or after the position `start`."""
        text = self._text
        while start < len(text) and text[start].isspace():
            start += 1
        if start == len(text):
            return Token(END, "", start, start)

        first = text[start]
        second = text[start + 1 : start + 2]
        if first == "`":
            return self._scan_quoted(NAME, start)
        if first in "\"'":
            return self._scan_quoted(STRING, start)
        if first.isdigit() or (first == "." and second.isdigit()):
            return self._scan_numeral(start)
        if _can_start_word(first):
            end = _word_end(text, start)
            return Token(NAME, text[start:end], start, end)
        for operator in LONG_OPERATORS:
            if text[start : start + len(operator)] == operator:
                return Token(operator, operator, start, start + len(operator))
        return Token("~" if first == PRINTED_TILDE else first, first, start, start + 1)

    def _scan_quoted(self, kind: str, start: int) -> Token:
        """Return the token that runs from the quote or backtick at `start` to its partner."""
        mark = self._text[start]
        closing = self._text.find(mark, start + 1)
        if closing < 0:
            raise self.error(f"this {mark} is never closed", start)
        return Token(kind, self._text[start + 1 : closing], start, closing + 1)

    def _scan_numeral(self, start: int) -> Token:
        """Return the numeral at `start`, such as 2, .5 or 1e-3."""
        text = self._text
        end = _word_end(text, start)
        has_signed_exponent = text[end - 1] in "eE" and text[end : end + 1] in ("+", "-")
        if has_signed_exponent:
            end = _word_end(text, end + 1)
        numeral = text[start:end]
        if not _is_numeral(numeral):
            raise self.error("a name that begins with a digit needs `backticks`", start)
        return Token(NUMERAL, numeral, start, end)


def quoted(name: str) -> str:
    """Return a column's name as a formula must spell it: in backticks, unless it is one word.

    >>> quoted("size"), quoted("floor area")
    ('size', '`floor area`')
    """
    is_word = name != "" and _can_start_word(name[0]) and _word_end(name, 0) == len(name)
    return name if is_word else f"`{name}`"


def _can_start_word(character: str) -> bool:
    """Say whether a name without backticks may begin with this character."""
    return _can_be_in_word(character) and not character.isdigit() and character != "."


def _can_be_in_word(character: str) -> bool:
    """Say whether a character is a letter, a digit, an underscore or a dot."""
    return (
        character.isalpha()
        or character.isdigit()
        or character in "_."
        or (ord(character) >= FIRST_ACCENTED_LETTER and character != PRINTED_TILDE)
    )


def _word_end(text: str, start: int) -> int:
    """Return the position just after the word that begins at `start`."""
    end = start
    while end < len(text) and _can_be_in_word(text[end]):
        end += 1
    return end


def _is_numeral(text: str) -> bool:
    """Say whether a text spells a finite number, without the underscores that Python allows."""
    try:
        return math.isfinite(float(text)) and "_" not in text
    except ValueError:
        return False

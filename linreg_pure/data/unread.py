"""The marks that `read_table` leaves on text, for a model to go by."""

from __future__ import annotations


class Unread(str):
    """A cell of a column that could not be read. A model that is given one raises its `reason`."""

    reason = ""

    @staticmethod
    def of(text: str, reason: str) -> Unread:
        """Return a cell with this text and this reason."""
        cell = Unread(text)
        cell.reason = reason
        return cell


class Levels(list[object]):
    """A column that the caller typed as text. A model takes it as categories, however it looks."""

    is_categorical = True

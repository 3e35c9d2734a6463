"""Text that stands where a file should have had a number or a date."""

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

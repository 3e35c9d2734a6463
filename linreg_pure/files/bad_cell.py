"""The exception for one cell that cannot be read."""


class BadCell(Exception):
    """A cell that cannot be read as its column's type.

    The message is the cell's *fault*: the rest of a sentence that begins with the cell's text,
    such as "is too large for a float".
    """


# The fault of a cell that is simply of another type, such as "oops" among numbers. It has no words,
# because the right advice depends on the rows around the cell.
WRONG_TYPE = ""

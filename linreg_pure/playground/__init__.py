"""The playground: a page on which to drag points and step a descent. This needs full Python.

The page's script only draws. It sends the points to `server`, and `line` or `descent` answers with
every number that is shown.
"""

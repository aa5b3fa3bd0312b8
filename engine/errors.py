"""The one exception that front ends show to a person."""


class NazeError(Exception):
    """A fault that the user can mend. The message says what happened and what to do."""

"""The errors that reach people. Each message is one sentence on the cause and the cure."""


class ReflectionError(Exception):
    """Something that a front end shows as it is, with no traceback."""


class BadInput(ReflectionError, ValueError):
    """A question, recipe, file or argument that can't be used."""


class NotFound(BadInput):
    """An id or a name that nothing has."""


class Conflict(ReflectionError):
    """Somebody else got there first."""


class StoreError(ReflectionError):
    """The database can't be read or written."""


class Unreachable(StoreError):
    """The database's server does not answer, as while it restarts."""


class ModelError(ReflectionError):
    """A model call that failed for good.

    `setup` marks a fault that every later call would meet too: a wrong key, an unknown model.
    """

    def __init__(self, message: str, *, setup: bool = False) -> None:
        super().__init__(message)
        self.setup = setup

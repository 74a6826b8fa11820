"""The exceptions. Their messages are those of the command line, with keywords in place of flags."""


class SynodError(Exception):
    """The base of all that Synod raises."""


class InputError(SynodError, ValueError):
    """The options do not fit the data, or the request passes a limit."""


class ReadError(InputError):
    """A table, study, belief file or model cannot be read, or holds something wrong."""


class QueryError(InputError):
    """The model cannot answer, as with impossible evidence."""


class WriteError(SynodError, OSError):
    """A result cannot be saved."""

"""The operating system's complaints, in the user's language."""

import errno

from pcareport.text import Text, catalogue, say


def cause(error: OSError) -> Text:
    key = f"system.{errno.errorcode.get(error.errno or 0)}"
    return say(key) if key in catalogue("en") else str(error.strerror or error)

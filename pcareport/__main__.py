"""The command's process."""

import gc
import sys

from pcareport.processes import own_process


def start() -> None:
    with own_process():
        from pcareport.cli.console import mend_streams
        from pcareport.cli.main import main

        mend_streams()
        status = main()
    gc.freeze()  # spares the interpreter a last, slow collection
    sys.exit(status)


if __name__ == "__main__":
    start()

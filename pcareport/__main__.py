"""The command's process."""

from pcareport.processes import run_and_exit


def start() -> None:
    run_and_exit(_command)


def _command() -> int:
    # Imported only now, so that Ctrl-C during the imports is handled too.
    from pcareport.cli.console import mend_streams
    from pcareport.cli.main import main

    mend_streams()
    return main()


if __name__ == "__main__":
    start()

"""The `vault` command."""

import sys


def main() -> None:
    from clawvault.cli.main import run

    sys.exit(run(sys.argv[1:]))


if __name__ == "__main__":
    main()

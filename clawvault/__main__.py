"""The `vault` command."""

import sys

from clawvault.cli.client import forward


def main() -> None:
    arguments = sys.argv[1:]
    try:
        code = forward(arguments)
        if code is None:
            from clawvault.cli.main import run

            code = run(arguments)
    except KeyboardInterrupt:
        code = 130
    sys.exit(code)


if __name__ == "__main__":
    main()

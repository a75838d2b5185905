"""The `vault` command."""

import os
import sys

from clawvault.cli.client import forward


def main() -> None:
    # numpy's pool of threads is slow to start and spins while it waits, and our matrices are tiny.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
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

"""The `vault` command."""

import gc
import os
import sys

from clawvault.cli.client import forward


def main() -> None:
    # numpy's pool of threads is slow to start and spins while it waits, and our matrices are tiny.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = sys.argv[1:]
    try:
        code = forward(arguments)
        if code is not None:
            # Nothing is buffered or open, and taking Python down in order costs a tenth of the whole call.
            os._exit(code)
        # Loading the libraries makes many objects and no garbage, and at the default the collector keeps looking.
        gc.set_threshold(50_000)
        from clawvault.cli.main import run

        code = run(arguments)
    except KeyboardInterrupt:
        code = 130
    gc.freeze()  # Spares the exit a last walk through every object.
    sys.exit(code)


if __name__ == "__main__":
    main()

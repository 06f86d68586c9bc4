"""The `seta` command."""

import sys

from . import _native


def main() -> int:
    return _native.main(["seta", *sys.argv[1:]], sys.executable)


if __name__ == "__main__":
    sys.exit(main())

"""``python -m isgen`` is the ``isgen`` command."""

from isgen.cli import main

if __name__ == "__main__":
    main()

"""``python app.py`` is ``isgen serve``, with the same flags. A WSGI host imports ``app:server``."""

import sys

if __name__ == "__main__":
    from isgen.cli import main

    main(["serve", *sys.argv[1:]])
elif __name__ != "__mp_main__":  # A spawned child process imports this file again, and needs no page.
    from isgen.dashboard import create_app
    from isgen.settings import Settings

    server = create_app(Settings.from_environment()).server

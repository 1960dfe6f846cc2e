"""The page that asks for the access token. It stands alone, since the assets are behind the token too."""

_STYLE = """
:root { color-scheme: light dark; font: 14px/1.5 system-ui, sans-serif; }
body { display: grid; place-items: center; min-height: 90vh; margin: 0; }
form { display: grid; gap: 10px; width: 300px; }
h1, p { margin: 0; }
input, button { height: 36px; padding: 0 10px; border: 1px solid #8888; border-radius: 6px; font: inherit; }
button { border: 0; background: #3b5bdb; color: #fff; font-weight: 600; cursor: pointer; }
[role=alert] { color: light-dark(#bf2a2a, #ff8787); }
"""


def sign_in_page(*, refused: bool) -> str:
    complaint = '<p role="alert">That is not the token.</p>' if refused else ""
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>isgen</title><link rel="icon" href="data:,"><style>{_STYLE}</style>
<form method="post"><h1>isgen</h1>
<label for="token">Access token (this server's ISGEN_TOKEN)</label>
<input id="token" name="token" type="password" autocomplete="current-password" required autofocus>
{complaint}<button>Open the dashboard</button></form></html>"""

"""The browser page, and the local server behind it. This needs the `web` extra."""

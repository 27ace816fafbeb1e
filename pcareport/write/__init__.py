"""One module a format. Escaping happens here."""

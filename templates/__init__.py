"""Page templates, styles, sentence catalogues and fonts."""

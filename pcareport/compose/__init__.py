"""Choose what to say: one module a section, each giving paragraphs, tables and figures."""

"""Turn a file or frame into numeric chunks, with a record of what was left out."""

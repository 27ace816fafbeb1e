"""A file, frame or cluster becomes raw blocks. One module a format; nothing here guesses."""

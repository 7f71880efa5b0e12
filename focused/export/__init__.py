"""Writes a job's pages out, for the command line and for the console alike."""

"""Decoding, folding and segmenting text."""

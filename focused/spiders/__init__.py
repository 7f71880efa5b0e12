"""The topic spider."""

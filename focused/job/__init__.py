"""A job: its inputs, its folder, and the decisions that turn fetches into stored results."""

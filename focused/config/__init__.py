"""What the user gave, checked and typed: settings, site tables, seeds and secrets."""

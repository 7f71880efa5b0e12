"""What a page shows of its scripts before any is run. `focused.scripts` runs them."""

"""From files to tickets that are safe to store."""

"""From an issue and one customer's memory to a brief."""

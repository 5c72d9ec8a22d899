"""Which of a customer's tickets bear on a new issue, if any."""

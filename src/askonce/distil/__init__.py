"""From a ticket to observations: a model proposes candidates, and code checks each one."""

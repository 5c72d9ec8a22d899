"""From a ticket to observations: the local tagger, and validation of what it proposes."""

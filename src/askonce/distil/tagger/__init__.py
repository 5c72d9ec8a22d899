"""The local model: an encoder marks spans in each message, a linker joins them across the ticket."""

"""What comes in: file readers and redaction."""

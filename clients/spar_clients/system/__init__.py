"""What the system can do to our process: signals, and standard streams that fail."""

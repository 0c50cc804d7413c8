"""Which URL is requested next, and which never."""

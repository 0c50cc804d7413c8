"""What a plan of edits would do to ranks and depths."""

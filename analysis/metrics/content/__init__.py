"""What the content pages are about, how old they are, who finds them, and which of them compete."""

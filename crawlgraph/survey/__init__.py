"""What is learnt about a site before its links are followed."""

"""What a network is shown: the objects, and their views."""

"""The images that the perspective networks classify."""

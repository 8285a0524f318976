"""What builds, checks and ships the book. Chapters need only `askew`, which never imports this."""

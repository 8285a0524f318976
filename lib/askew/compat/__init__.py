"""What only released notebooks and programs need. `askew.moved` leads here; nothing else does."""

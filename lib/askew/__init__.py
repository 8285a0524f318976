"""An executable book on recognising things seen askew."""

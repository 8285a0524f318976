"""An executable book on recognising things seen askew."""

from askew import moved

moved.install()

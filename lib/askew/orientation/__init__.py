"""The orientation paper: recognising objects in orientations that training left out."""

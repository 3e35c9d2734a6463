"""Results and workings, written out for people and for programs."""

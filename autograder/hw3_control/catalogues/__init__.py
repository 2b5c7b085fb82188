"""The catalogues of mistakes, and the parts that they share."""

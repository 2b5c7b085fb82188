"""The catalogues of mistakes, a module for each function, and the parts that they share."""

"""The reference solutions: one self-contained module an assignment."""

"""Tests, answer keys and catalogues of mistakes: one package an assignment."""

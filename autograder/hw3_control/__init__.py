"""Tests, answer key and catalogue of mistakes for hw3-control."""

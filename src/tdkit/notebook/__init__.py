"""From the files that a student handed in to the statements to run and the text to mark."""

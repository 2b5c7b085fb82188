"""The fork server and its children. Nothing here ever sees a test or a solution."""

"""What each command does, as a function that joins the steps. The command line only calls these."""

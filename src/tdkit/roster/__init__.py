"""Who is in the class: people, their ids on each platform, and their groups."""

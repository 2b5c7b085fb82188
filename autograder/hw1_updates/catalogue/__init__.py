"""The mistakes that can be made in one update, and how they are recognised and explained."""

from autograder.hw1_updates.catalogue import arithmetic, broad, edges, endings, reading, writing

MISTAKES = {
    **endings.MISTAKES,
    **arithmetic.MISTAKES,
    **reading.MISTAKES,
    **writing.MISTAKES,
    **edges.MISTAKES,
}
BY_ID = {mistake.id: mistake for mistake in (*MISTAKES, *broad.MISTAKES)}

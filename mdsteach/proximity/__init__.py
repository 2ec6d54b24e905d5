"""What goes in: dissimilarities, and ways to get them from tables and similarities."""

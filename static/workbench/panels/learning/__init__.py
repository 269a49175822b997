"""What teaches: the lessons, an algorithm's page, and the Code view."""

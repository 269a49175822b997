"""The tuned searches and their tables. For the plain forms, read `pathcore.algorithms`."""

"""Links and files, in and out."""

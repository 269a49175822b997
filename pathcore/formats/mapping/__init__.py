"""What a reader found in a file, and how the file and its user settle what each thing is."""

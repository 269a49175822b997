"""What the workbench knows and does, apart from how it is shown."""

"""The command line, the local server and the site builder. The page never loads these."""

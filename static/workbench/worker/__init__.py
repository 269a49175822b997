"""The second Python, in which searches run so that the page never waits for one."""

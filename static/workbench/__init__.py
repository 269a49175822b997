"""The Python of the page. `model` and `worker.engine` touch no DOM, and are tested natively."""

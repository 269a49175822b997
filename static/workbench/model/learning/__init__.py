"""A lesson under way, and Predict. The page loads these when one is first opened."""

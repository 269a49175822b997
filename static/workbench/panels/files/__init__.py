"""What brings a scene in or sends one out: Open, Export and Share."""

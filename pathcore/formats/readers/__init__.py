"""The formats of other programs. Each reader fills in a Level, and decides no doubt."""

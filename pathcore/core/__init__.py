"""What every search shares: its problem, options, trace and result."""

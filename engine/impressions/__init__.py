"""What people praise in a thing, and what they complain of."""

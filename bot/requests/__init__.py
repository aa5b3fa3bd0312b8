"""What a member can ask for, and reading it from what they typed."""

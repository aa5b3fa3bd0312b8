"""What is new, rising and fading in a period's talk."""

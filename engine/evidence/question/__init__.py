"""What a why-question asks: its object, its impression, and the words to search for."""

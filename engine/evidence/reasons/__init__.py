"""From scored sentences to what a reply shows: reasons, their labels, and leads."""

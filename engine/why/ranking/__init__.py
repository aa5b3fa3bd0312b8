"""Each sentence's chance of giving a ground. No feature names a subject, so the model carries over to any."""

"""Where the topic shifts inside one conversation, and what each topic is called."""

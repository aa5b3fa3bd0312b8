"""A team's own LLM, which only chooses among numbered sentences."""

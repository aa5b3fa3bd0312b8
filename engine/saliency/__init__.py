"""The saliency paper: how likely the next utterance is to refer to each term."""

"""The parts of `disambiguate`: finding WordNet's words in a text, and the evidence for their senses."""

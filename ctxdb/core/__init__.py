"""The nouns that every question stands on."""

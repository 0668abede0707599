"""What is made of a word's sentences: induced senses, prototypes and phrases."""

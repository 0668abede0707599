"""en_core_web_sm's own weights and rules, run on flat arrays without importing spaCy."""

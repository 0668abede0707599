"""What the encoders and WordNet say of a target's substitutes, and the ranker that weighs it. No SQL here."""

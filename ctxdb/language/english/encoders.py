"""The pretrained encoders for English. The weights of `neural` are fitted to these two."""

from ctxdb.downloads.hub import Pretrained

MASK = Pretrained("distilbert/distilbert-base-uncased", 268, "Apache-2.0")
SWAP = Pretrained("sentence-transformers/all-mpnet-base-v2", 438, "Apache-2.0")

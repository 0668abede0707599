"""The stored tables: the user's data. A test holds them and the migrations together."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

metadata = sa.MetaData()


def _required(name: str, kind: sa.types.TypeEngine, *rest: sa.ForeignKey) -> sa.Column:  # type: ignore[type-arg]
    return sa.Column(name, kind, *rest, nullable=False)


# One row. `revision` grows with every change to the documents, `removals` with every deletion.
state = sa.Table(
    "stored_state",
    metadata,
    _required("revision", sa.BigInteger()),
    _required("removals", sa.BigInteger()),
    _required("last_sentence", sa.BigInteger()),
    _required("settings", JSONB()),
)

# A file, a query or standard input. `finished` holds the options with which all of it was stored, and
# `read_digest` is of the bytes that were last read to their end.
sources = sa.Table(
    "stored_sources",
    metadata,
    sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
    _required("path", sa.Text()),
    sa.Column("digest", sa.LargeBinary),
    sa.Column("finished", sa.Text),
    sa.Column("read_digest", sa.LargeBinary),
)

# A file whose bytes a source has too. It shares the documents of the sources with that digest.
copies = sa.Table(
    "stored_copies",
    metadata,
    sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
    _required("path", sa.Text()),
    _required("digest", sa.LargeBinary()),
    _required("name", sa.Text()),
    _required("folder", sa.Text()),
)

# The tables that gave documents fields, so that a later ingest of their folder does not take them for text.
metadata_files = sa.Table(
    "stored_metadata_files",
    metadata,
    sa.Column("path", sa.Text, primary_key=True),
    _required("digest", sa.LargeBinary()),
)

# `key` digests the record's id, or else its text; `digest` its text and its own fields.
# Only a document that an earlier reader stored has a `fingerprint`, which is empty until it is needed.
# `assigned` says which of its `metadata` came from a table or a name pattern (ingest/assigning/layers.py).
documents = sa.Table(
    "stored_documents",
    metadata,
    sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
    _required("source_id", sa.BigInteger(), sa.ForeignKey("stored_sources.id")),
    _required("key", sa.LargeBinary()),
    _required("digest", sa.LargeBinary()),
    _required("name", sa.Text()),
    sa.Column("record", sa.Text),
    _required("metadata", JSONB()),
    _required("model", sa.Text()),
    _required("scheme", sa.Text()),
    _required("sentences", sa.BigInteger()),
    _required("tokens", sa.BigInteger()),
    sa.Column("fingerprint", sa.LargeBinary),
    sa.Column("assigned", JSONB),
    sa.UniqueConstraint("source_id", "key", "digest", name="stored_documents_key"),
    sa.Index("stored_documents_digest", "digest"),
    sa.Index("stored_documents_fingerprint", "fingerprint", postgresql_where="fingerprint IS NOT NULL"),
)

lexemes = sa.Table(
    "stored_lexemes",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    *(_required(name, sa.Text()) for name in ("form", "lemma", "pos", "tag", "features")),
    sa.Index("stored_lexemes_form", "form", postgresql_using="hash"),  # a B-tree refuses long forms
)

labels = sa.Table(
    "stored_labels",
    metadata,
    sa.Column("id", sa.SmallInteger, primary_key=True, autoincrement=False),
    _required("label", sa.Text()),
)

# A document's sentences have consecutive ids, and no id is used twice.
sentences = sa.Table(
    "stored_sentences",
    metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    _required("document_id", sa.BigInteger(), sa.ForeignKey("stored_documents.id", ondelete="CASCADE")),
    _required("opens_paragraph", sa.Boolean()),
    _required("text", sa.Text()),
    _required("lexemes", ARRAY(sa.Integer)),
    _required("heads", ARRAY(sa.SmallInteger)),
    _required("labels", ARRAY(sa.SmallInteger)),
    _required("starts", ARRAY(sa.Integer)),
    sa.Index("stored_sentences_document", "document_id"),
)

# Deleted sentences, until their words have left the vocabulary and the derived tables.
removed = sa.Table(
    "stored_removed",
    metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    _required("forms", ARRAY(sa.Text)),
)

# The user's own corrections of the parser's lemmas.
corrections = sa.Table(
    "stored_corrections",
    metadata,
    *(_required(name, sa.Text()) for name in ("form", "pos", "lemma")),
    sa.PrimaryKeyConstraint("form", "pos"),
)

VIEWS = ("documents", "sentences", "parses", "stored_copied")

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

# A file, a query or standard input. `finished` holds the options with which all of it was stored.
sources = sa.Table(
    "stored_sources",
    metadata,
    sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
    _required("path", sa.Text()),
    sa.Column("digest", sa.LargeBinary),
    sa.Column("finished", sa.Text),
)

# `key` digests the record's id, or else its text; `digest` its text and its own fields.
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
    sa.UniqueConstraint("source_id", "key", "digest", name="stored_documents_key"),
    sa.Index("stored_documents_digest", "digest"),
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

VIEWS = ("documents", "sentences", "parses")

import pytest

from tests.lexicography.conftest import made, small  # noqa: F401


@pytest.fixture
def triples():
    def of(corpus):
        return sorted(tuple(row.values()) for row in corpus.sql("SELECT * FROM triples"))

    return of

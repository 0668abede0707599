import mimetypes
from pathlib import Path

from fastapi.testclient import TestClient

from ctxdb.web import app


def test_each_file_has_its_type_whatever_the_system_says():
    files = list(Path(app.__file__).with_name("static").iterdir())
    for file in files:
        mimetypes.add_type("text/plain", file.suffix)  # as a Windows registry may
    client = TestClient(app.create_app(None, "token"), base_url="http://localhost")
    for file in files:
        reply = client.get(f"/static/{file.name}", headers={"Authorization": "Bearer token"})
        assert reply.headers["Content-Type"].startswith(app.STATIC_TYPES[file.suffix])

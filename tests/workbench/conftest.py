from contextlib import closing

import pytest
from fastapi.testclient import TestClient

from kalamos.web.app import create_app
from kalamos.workbench.desk import Desk


@pytest.fixture
def desk(tmp_path):
    with closing(Desk(tmp_path / "corpus.sqlite")) as opened:
        yield opened


@pytest.fixture
def client(desk):
    """The application in this process: no socket is opened."""
    with TestClient(create_app(desk), base_url="http://127.0.0.1:8457") as started:
        yield started

from collections.abc import Iterator

import pytest
from clusters import TOP, Site, open_site

needs_git = pytest.mark.skipif(not (TOP / ".git").exists(), reason="not a git checkout")


@pytest.fixture
def site() -> Iterator[Site]:
    with open_site() as opened:
        yield opened

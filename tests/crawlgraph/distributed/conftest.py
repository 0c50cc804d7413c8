import pytest

from tests.rig.cluster import cluster_in


@pytest.fixture
def cluster(tmp_path):
    with cluster_in(tmp_path) as started:
        yield started

"""End-to-end tests: stock clients against a real server."""

import pytest

pytest.register_assert_rewrite("e2e.support")

"""What upload grants promise, whatever the storage. Subclasses supply the fixture `server`."""

import contextlib
import http.client
from urllib.parse import urlsplit

import httpx
import pytest
from rerun.catalog import CatalogClient, NotFoundError

from e2e.support.reading import noise_of, series
from e2e.support.recordings import noise, random_bytes
from e2e.support.settings import MIB, MULTIPART_BYTES
from e2e.support.waiting import PATIENCE_SECONDS
from e2e.support.wire import Wire


class Uploader:
    """Uploads step by step, as the SDK does within one call."""

    def __init__(self, server, wire, key):
        self.wire = wire
        self._server = server
        self._key = key
        self._dataset = CatalogClient(server.url).create_dataset(key)

    def request(self, size_bytes):
        methods = ["UPLOAD_SINGLE", "UPLOAD_MULTIPART"]
        fields = {"size_bytes": size_bytes, "methods": methods, "signing": "SIGNING_SIGNED"}
        return {"key": f"{self._key}.rrd", **fields}

    def grant(self, content):
        return self.wire.call("GetWriteAccessGrant", **self.request(len(content)))

    def address(self, call):
        return self._server.http + call.url if call.same_origin else call.url

    def put(self, call, content, address=None):
        address = address or self.address(call)
        return httpx.put(address, content=content, timeout=PATIENCE_SECONDS, trust_env=False)

    def put_parts(self, multipart, content):
        size = multipart.part_bytes
        pieces = [content[start : start + size] for start in range(0, len(content), size)]
        numbers = range(1, len(pieces) + 1)
        reply = self.wire.call(
            "GetMultipartUploadPartGrants", token=multipart.token, numbers=numbers
        )
        responses = [self.put(call, piece) for call, piece in zip(reply.calls, pieces, strict=True)]
        etags = [response.raise_for_status().headers["etag"] for response in responses]
        return [{"number": number, "etag": etag} for number, etag in enumerate(etags, 1)]

    def register(self, url):
        self._dataset.register([url]).wait()
        return self._dataset

    def assert_absent(self, url):
        with pytest.raises(NotFoundError):
            self.register(url)


class GrantContract:
    @pytest.fixture
    def uploader(self, server, name):
        with Wire(server) as wire:
            yield Uploader(server, wire, name)

    @pytest.fixture
    def small(self, folder):
        return folder.episode("a").read_bytes()

    @pytest.fixture
    def large(self, folder):
        return folder.recording("a", noise(MULTIPART_BYTES)).read_bytes()

    def test_a_grant_writes_once(self, uploader, small):
        reply = uploader.grant(small)

        assert uploader.put(reply.grant.single, small).is_success
        assert uploader.put(reply.grant.single, bytes(len(small))).status_code in {409, 412}

        assert series(uploader.register(reply.url)) == {"a": [1, 2, 3]}

    def test_of_two_grants_for_a_key_only_one_writes(self, uploader, small):
        first, second = uploader.grant(small), uploader.grant(small)

        assert uploader.put(second.grant.single, small).is_success
        assert uploader.put(first.grant.single, bytes(len(small))).status_code in {409, 412}

        assert series(uploader.register(first.url)) == {"a": [1, 2, 3]}

    @pytest.mark.parametrize("position", [-10, -50])
    def test_a_forged_grant_writes_nothing(self, uploader, small, position):
        reply = uploader.grant(small)
        address = list(uploader.address(reply.grant.single))
        address[position] = "b" if address[position] == "a" else "a"

        assert uploader.put(reply.grant.single, small, "".join(address)).status_code == 403

        uploader.assert_absent(reply.url)

    @pytest.mark.parametrize("difference", [-1, 1])
    def test_a_body_of_another_size_writes_nothing(self, uploader, small, difference):
        reply = uploader.grant(small)

        response = uploader.put(reply.grant.single, (small + b"x")[: len(small) + difference])

        assert response.is_client_error
        uploader.assert_absent(reply.url)

    def test_an_unfinished_upload_is_never_visible(self, uploader, folder):
        content = folder.recording("a", noise(MIB)).read_bytes()
        reply = uploader.grant(content)
        address = urlsplit(uploader.address(reply.grant.single))

        with contextlib.closing(http.client.HTTPConnection(address.netloc)) as connection:
            connection.putrequest("PUT", address._replace(scheme="", netloc="").geturl())
            connection.putheader("Content-Length", str(len(content)))
            connection.endheaders(content[: len(content) // 2])
            uploader.assert_absent(reply.url)
        uploader.assert_absent(reply.url)

        assert uploader.put(uploader.grant(content).grant.single, content).is_success
        assert noise_of(uploader.register(reply.url)) == random_bytes(MIB)

    @pytest.mark.parametrize("key", ["", "../a", "a/../../b", "/a", "a//b", "a b", "x" * 256])
    def test_a_bad_key_gets_no_grant(self, uploader, key):
        request = {**uploader.request(1), "key": key}

        assert uploader.wire.refusal("GetWriteAccessGrant", **request) == "INVALID_ARGUMENT"

    def test_the_sdk_writes_a_large_file(self, server, large, name):
        catalog = CatalogClient(server.url)
        dataset = catalog.create_dataset(name)

        dataset.write_segments(large, optimize=False).wait()

        assert noise_of(dataset) == random_bytes(MULTIPART_BYTES)

    def test_parts_appear_as_one_file_on_completion(self, uploader, large):
        reply = uploader.grant(large)
        assert reply.grant.HasField("multipart")
        parts = uploader.put_parts(reply.grant.multipart, large)
        assert len(parts) == 3
        uploader.assert_absent(reply.url)

        # The client repeats this call when it loses the answer.
        for _ in range(2):
            uploader.wire.call(
                "CompleteMultipartUpload", token=reply.grant.multipart.token, parts=parts
            )

        assert len(noise_of(uploader.register(reply.url))) == MULTIPART_BYTES

    def test_an_upload_with_a_part_missing_or_aborted_is_never_published(self, uploader, large):
        reply = uploader.grant(large)
        assert reply.grant.HasField("multipart")
        wire, token = uploader.wire, reply.grant.multipart.token
        parts = uploader.put_parts(reply.grant.multipart, large)

        missing = wire.refusal("CompleteMultipartUpload", token=token, parts=parts[:-1])
        for _ in range(2):
            wire.call("AbortMultipartUpload", token=token)
        aborted = wire.refusal("CompleteMultipartUpload", token=token, parts=parts)

        assert {missing, aborted} <= {"INVALID_ARGUMENT", "FAILED_PRECONDITION", "NOT_FOUND"}
        uploader.assert_absent(reply.url)

    def test_completing_never_replaces_a_file(self, uploader, small, large):
        reply = uploader.grant(large)
        assert reply.grant.HasField("multipart")
        parts = uploader.put_parts(reply.grant.multipart, large)
        assert uploader.put(uploader.grant(small).grant.single, small).is_success

        token = reply.grant.multipart.token
        refusal = uploader.wire.refusal("CompleteMultipartUpload", token=token, parts=parts)

        assert refusal == "ALREADY_EXISTS"
        assert series(uploader.register(reply.url)) == {"a": [1, 2, 3]}

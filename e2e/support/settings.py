"""Settings that bring slow or large behaviour within a test's reach."""

MIB = 1024 * 1024
# Three parts. S3 takes none under 5 MiB, but for the last.
MULTIPART_BYTES = 11 * MIB

QUICK = {
    "SEDIMENT_UPLOAD_MULTIPART_THRESHOLD": "8M",
    "SEDIMENT_UPLOAD_PART_SIZE": "5M",
    "SEDIMENT_WATCH_INTERVAL": "200ms",
    "SEDIMENT_WATCH_QUIET_PERIOD": "2s",
    "SEDIMENT_PACKS_MERGE_INTERVAL": "1s",
}

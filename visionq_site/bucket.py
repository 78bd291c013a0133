"""File storage on S3, for workers that share no disk. It needs the `s3` extra."""

from collections.abc import Iterator
from datetime import datetime

from botocore.exceptions import BotoCoreError, ClientError
from storages.backends.s3 import S3Storage

from accounts.errors import RefusedError
from visionq_site.storage import StoredFile


class BucketStorage(S3Storage):  # type: ignore[misc]
    """Files still reach browsers through our views, so the bucket stays private."""

    def renew(self, name: str) -> bool:
        """Only writing an object changes its date."""
        return False

    def listing(self) -> Iterator[StoredFile]:
        prefix = f"{self.location}/" if self.location else ""
        for each in self.bucket.objects.filter(Prefix=prefix):
            yield StoredFile(each.key.removeprefix(prefix), each.size, each.last_modified)

    def delete_unless_renewed(self, name: str, since: datetime) -> bool:
        if self.get_modified_time(name) >= since:
            return False
        self.delete(name)
        return True

    def require_reachable(self) -> None:
        try:
            self.connection.meta.client.head_bucket(Bucket=self.bucket_name)
        except (BotoCoreError, ClientError, ValueError) as error:
            raise RefusedError(
                f"Cannot use the bucket {self.bucket_name}: {error}. Check VISIONQ_S3_URL and the AWS_ variables."
            ) from error

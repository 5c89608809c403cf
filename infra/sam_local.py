"""Give the containers of compose.yaml what a deploy gives the stack: a bucket, secrets and a migrated database."""

import contextlib
import json
import os
import secrets
from pathlib import Path

import boto3

from factkeep import deployment
from factkeep.database import roles

VARIABLES: dict[str, str] = json.loads(Path(__file__).with_name("sam-local.json").read_text())["Parameters"]
# The events in events/ carry this key. It opens nothing but these containers.
ADMIN_KEY = "sk_" + "0" * 64


def prepare(moto_url: str, owner: tuple[str, str]) -> None:
    """FACTKEEP_DATABASE_URL must log in as `owner`."""
    aws = boto3.Session(aws_access_key_id="local", aws_secret_access_key="local", region_name="us-east-1")
    aws.client("s3", endpoint_url=moto_url).create_bucket(Bucket=VARIABLES["FACTKEEP_BUCKET"])

    service = "factkeep_service", "factkeep"
    values = {
        "FACTKEEP_DATABASE_SECRET": json.dumps({"username": service[0], "password": service[1]}),
        "FACTKEEP_DATABASE_OWNER_SECRET": json.dumps({"username": owner[0], "password": owner[1]}),
        "FACTKEEP_SIGNING_KEY_SECRET": secrets.token_hex(32),
        "FACTKEEP_ADMIN_KEY_SECRET": ADMIN_KEY,
    }
    manager = aws.client("secretsmanager", endpoint_url=moto_url)
    for variable, value in values.items():
        with contextlib.suppress(manager.exceptions.ResourceExistsException):  # from an earlier start
            manager.create_secret(Name=VARIABLES[variable], SecretString=value)

    roles.install(*service)
    deployment.prepare(ADMIN_KEY)


if __name__ == "__main__":
    os.environ["FACTKEEP_DATABASE_URL"] = "postgresql://factkeep:factkeep@127.0.0.1:5433/factkeep"
    prepare("http://127.0.0.1:5055", ("factkeep", "factkeep"))
    print(f"The admin key is {ADMIN_KEY}")

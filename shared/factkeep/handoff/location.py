"""A path in a file area, with the name that its user knows it by."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from factkeep.files import paths
from factkeep.files.folder import FolderFiles
from factkeep.files.interface import FileInfo, Files


@dataclass(frozen=True)
class Location:
    files: Files
    path: str
    shown: str

    @classmethod
    def within(cls, files: Files, path: str) -> "Location":
        confined = paths.confine(path)
        return cls(files, confined, confined)

    def __truediv__(self, name: str) -> "Location":
        return Location(self.files, paths.join(self.path, name), posixpath.join(self.shown, name))

    @property
    def name(self) -> str:
        return posixpath.basename(self.path)

    def stat(self) -> FileInfo | None:
        return self.files.stat(self.path)

    def is_link(self) -> bool:
        return isinstance(self.files, FolderFiles) and (self.files.root / self.path).is_symlink()

    def open(self, version: str | None = None) -> BinaryIO:
        return self.files.open(self.path, version=version)

    def contents(self) -> Iterator[str]:
        """The paths, relative to this folder, of the files in it at any depth."""
        prefix = posixpath.join(self.path, "")
        return (file.path.removeprefix(prefix) for file in self.files.list(prefix))

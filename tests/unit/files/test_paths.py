import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factkeep.files import paths


@pytest.mark.parametrize(
    ("given_path", "normal"),
    [("x", "x"), ("./x", "x"), ("a//b/", "a/b"), ("a/../b", "b"), (".", ""), ("", ""), ("..x", "..x"), ("é è", "é è")],
)
def test_a_path_has_one_normal_form(given_path, normal):
    assert paths.confine(given_path) == normal


@pytest.mark.parametrize(
    "path",
    ["..", "../x", "a/../../x", "/tmp/x", "//x", "C:/x", "a\\b", "a\0b", "a\nb", "\ud800", "n" * 256, "a/" * 500],
)
def test_a_path_that_leaves_the_area_or_cannot_be_stored_is_refused(path):
    with pytest.raises(paths.BadPathError):
        paths.confine(path)


def test_a_name_cannot_leave_the_folder_it_is_joined_to():
    assert paths.join("./pkg/", "a/b") == "pkg/a/b"
    with pytest.raises(paths.BadPathError):
        paths.join("pkg", "../other")


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from(["..", ".", "", "a", "b c"]), max_size=6).map("/".join))
def test_no_accepted_path_or_prefix_climbs(path):
    for confine in (paths.confine, paths.confine_prefix):
        try:
            normal = confine(path)
        except paths.BadPathError:
            continue
        assert ".." not in normal.split("/")
        assert not normal.startswith("/")

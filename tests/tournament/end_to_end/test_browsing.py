"""The check that every page in a browser is put through."""

import pytest

from tests.tournament.end_to_end.browsing import PHONE

pytestmark = pytest.mark.slow

FADING = """<html lang="en"><title>A line</title>
<style>@keyframes appear {{ from {{ opacity: 0.05 }} }}</style>
<p style="color: {}; animation: appear 1000s">A line that is slow to appear.</p>"""


def test_contrast_is_judged_as_it_will_be_once_text_has_faded_in(visit):
    viewer = visit(PHONE)
    viewer.page.set_content(FADING.format("black"))
    viewer.check("dark")
    assert viewer.page.evaluate("document.getAnimations().length") == 1

    viewer.page.set_content(FADING.format("silver"))
    with pytest.raises(AssertionError, match="color-contrast"):
        viewer.check("pale")

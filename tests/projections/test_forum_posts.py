import html

import pytest

from projections.transcript.layout import FORUM_LIMIT, Block, messages


@pytest.mark.parametrize("kind", ["post", "story", "voided"])
@pytest.mark.parametrize(("sign", "lines", "each"), [("間", 40, 900), ('"', 1, 15_000), ("🐉", 9000, 1)])
def test_a_long_transcript_is_cut_into_whole_posts_that_phpbb_takes(kind, sign, lines, each):
    posts = messages([Block("", kind, [sign * each] * lines)] * 4, "bbcode")
    assert len(posts) > 1 and "".join(posts).count(sign) == 4 * lines * each
    for post in posts:
        assert len(html.escape(post).replace("\n", "\r\n")) <= FORUM_LIMIT
        assert post.count("[quote]") == post.count("[/quote]")

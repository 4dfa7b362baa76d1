"""What forums and blogs write in ways of their own."""

from pages import article, left_out


def test_a_forum_s_anti_copy_noise_is_not_prose():
    noise = "<font class=jammer>4 p) X1 w# c</font><br><span hidden>' h8 T; r0 E</span>"
    result = article(f"<p>先浇透水。{noise}再上肥。<span hidden>only for members</span></p>")
    assert result.text.startswith("先浇透水。\n再上肥。") and "only for members" in result.text
    assert [reason for reason, _ in left_out(result)] == ["anti-copy-noise"] * 2

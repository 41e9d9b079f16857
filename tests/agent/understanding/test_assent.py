"""What counts as a yes or a no to an offer. The wordings are model-written."""

from string import ascii_lowercase

import pytest

from agent.understanding.assent import Stance, lexicon

SAID = {
    Stance.YES: """yes | Yes, please! | yes please 🙏 | yes :+1: | yep :+1::skin-tone-3: | YES. | y
        | yes 👍🏽 | yesss | yse | confrim | yes plese | yess go ahed | sure, do it 👍
        | yes cancel it | yes, cancel order #1002 | yeah that's right, thanks :) | yes cancle it
        | yes, no problem | I confirm | yes I want to cancel my order | yes, just cancel it
        | *yes* | **Yes** please | confirm | confirm, thanks | yes please confirm""",
    Stance.UNSURE: """ok | sure thanks | 👍 | yes? | yes 🤔 | ~yes~ | > yes | go ahead?
        | is it confirmed | do I confirm | confirm my order | please confirm | confirm it for me
        | yes, confirm the cancel | cancel it | yes cancer | yes cancel 2002 | yes return it
        | yes if it is free | yes, I changed my mind | yes, no longer needed | yes, sorry""",
    Stance.NO: """no | nooo | Nope. | no, do not cancel order 1002 | actually don't | wait | 👎
        | yes ❌ | nah leave it lol | please don’t | I changed my mind | never mind, thanks
        | yes, no | don't do it | hold on | do not confirm | of course not | yeah no
        | yes, do not cancel""",
    Stance.CORRECTION: """no wait, blue | *80205 | yes but not today | hell no | no, cancel 2002
        | my wife says not to cancel | can I get it in black instead? | yes but tomorrow""",
    Stance.OTHER: """yet | yen | eyes | yeast | conform | thanks | my headphones do not pair
        | what is your warranty? | sorry, where is order 1001? | wait, also the charger
        | actually, can I pay by card? | no rush | just a sec | what if I do not cancel?""",
}


@pytest.mark.parametrize("stance", SAID)
def test_an_answer_to_a_cancellation(stance):
    for text in map(str.strip, SAID[stance].split("|")):
        assert lexicon().stance(text, ["cancel_order"], "1002", "cancel order 1002") is stance, text


def test_no_other_real_word_is_a_slip_for_a_yes(encoder):
    """The encoder's vocabulary stands in for a dictionary."""
    listed = ["yes", "yep", "yeah", "yea", "yeh", "yup", "yah", "confirm", "confirmed", "proceed"]
    near = {
        word[:at] + letters + word[at + skipped :]
        for word in listed
        for at in range(len(word) + 1)
        for skipped in (0, 1, 2)
        for letters in ("", *ascii_lowercase, word[at : at + 2][::-1])
    }
    taken = {word for word in near if lexicon().stance(word) is Stance.YES}
    assert len(taken) > 3 * len(listed)
    assert {word for word in taken if encoder.knows(word)} <= {*listed, "y"}
